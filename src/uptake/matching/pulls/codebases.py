"""A head as a codebase of its own, so that it is linked by the rules of the default branch."""

import datetime as dt

from uptake.domain.arxiv_ids import abstract_url
from uptake.domain.code import GitCommit, RepositoryFacts, Span, Track
from uptake.domain.frameworks import Framework
from uptake.domain.pulls import PullHead
from uptake.matching.codebase import Codebase


def as_codebase(framework: Framework, repository: str, head: PullHead) -> Codebase:
    """Two commits: an empty base, and all that the head adds, squashed."""
    assert head.updated and head.base
    # Code may be written months before its paper, and is opened to the public with it.
    time = dt.datetime.combine(head.updated, dt.time(), dt.UTC)
    message = "\n".join(["; ".join(head.subjects), *map(abstract_url, head.cited)])
    commits = [
        GitCommit(0, head.base, time, "", "", None, 0, 0),
        GitCommit(1, head.head, time, head.author, message, head.number, 0, head.files),
    ]
    spans = [
        Span(path, option, 1, line, line, cited_since=dict.fromkeys(option.cited, 1))
        for path, line, option in head.options
    ]
    facts = RepositoryFacts(repository, head.updated, commits, Track(spans))
    main = [] if repository == framework.name else [RepositoryFacts(framework.name, head.updated)]
    return Codebase(framework, [*main, facts])

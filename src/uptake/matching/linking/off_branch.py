"""Options that a release has and the default branch never had.

They come from a release branch, or from a history that has been rewritten since.
"""

import datetime as dt
from collections.abc import Sequence

from uptake.domain.code import GitCommit, RepositoryFacts
from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.known import Knowledge
from uptake.matching.linking.links import LinkedOption
from uptake.matching.linking.resolver import resolve


def links_off_the_branch(
    codebase: Codebase, unlinked: Sequence[OptionOccurrence], knowledge: Knowledge
) -> list[LinkedOption]:
    """`unlinked` are options of releases that the branch's own links do not explain."""
    strays = [
        occurrence
        for occurrence in unlinked
        if occurrence.signature.identity not in codebase.by_identity
    ]
    if not strays:
        return []
    releases = _releases_as_history(codebase)
    (links,) = resolve([releases], knowledge.with_cited(releases.cited))
    return [
        LinkedOption(occurrence, link) for occurrence in strays for link in links.of(occurrence)
    ]


def _releases_as_history(codebase: Codebase) -> Codebase:
    main = codebase.main
    commits = [
        GitCommit(release.position, release.commit, _midnight(release.date), "", "", None, 0, 0)
        for release in main.releases
    ]
    facts = RepositoryFacts(main.name, main.as_of, commits, main.released)
    releases = Codebase(codebase.framework, [facts])
    # Of its citations, a release keeps only those beside an option.
    releases.cited = codebase.cited.union(*(span.cited_since for span in main.released.spans))
    return releases


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), dt.UTC)

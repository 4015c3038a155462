"""Options that a release has and the default branch never had.

They come from a release branch, or from a history that has been rewritten since.
"""

import datetime as dt
from collections.abc import Sequence

from uptake.domain.code import Commit, RepositoryFacts
from uptake.matching.codebase import Codebase, Way
from uptake.matching.known import Knowledge
from uptake.matching.linking.linker import link_all
from uptake.matching.usage.presence import Linked


def links_off_the_branch(
    codebase: Codebase, unlinked: Sequence[Way], knowledge: Knowledge
) -> list[Linked]:
    """`unlinked` are options of releases that the branch's own linker does not explain."""
    strays = [way for way in unlinked if way[1].identity not in codebase.by_identity]
    if not strays:
        return []
    (linker,) = link_all([_releases_as_history(codebase)], knowledge)
    return [(way, link) for way in strays for link in linker.links(*way)]


def _releases_as_history(codebase: Codebase) -> Codebase:
    main = codebase.main
    commits = [
        Commit(each.position, each.commit, _midnight(each.date), "", "", None, 0, 0)
        for each in main.releases
    ]
    facts = RepositoryFacts(main.name, main.as_of, commits, main.released)
    releases = Codebase(codebase.framework, [facts])
    # Of its citations, a release keeps only those beside an option.
    releases.cited = codebase.cited.union(*(span.cited_since for span in main.released.spans))
    return releases


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), dt.UTC)

"""Papers that a framework cites without implementing them."""

from collections.abc import Collection, Iterator

from uptake.domain.findings import Mention
from uptake.matching.codebase import Codebase


def mentions(codebase: Codebase, implemented: Collection[str | None]) -> Iterator[Mention]:
    for arxiv_id, occurrences in codebase.citations.items():
        if arxiv_id in implemented:
            continue
        first = min(occurrences, key=lambda occurrence: occurrence.added.time)
        shown = next(
            (occurrence for occurrence in occurrences if occurrence.span.end is None),
            occurrences[-1],
        )
        is_present = shown.span.end is None
        reason = "Cites the paper" if is_present else "Cited the paper, and no longer does"
        framework = codebase.framework.name
        yield Mention(arxiv_id, framework, first.added.date, is_present, shown.evidence(reason))

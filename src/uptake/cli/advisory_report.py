"""Advisories as rows of a report."""

from collections.abc import Iterator, Sequence

from uptake.domain.objective import AnswerBasis
from uptake.queries.advisory.listing import ListedAdvisory


def advisory_rows(
    label: str, advisories: Sequence[ListedAdvisory], limit: int | None, rest: str
) -> Iterator[list[str]]:
    """`rest` says where to find those past the `limit`."""
    for advisory in advisories[:limit]:
        crash = "Crash: " * (advisory.effect == "crash")
        detected = ", only detected" * (advisory.basis is AnswerBasis.DETECTED)
        about = (advisory.condition, advisory.releases, f"({advisory.commit[:9]}{detected})")
        yield [label, f"{crash}{advisory.summary}"]
        yield ["", f"  {' '.join(filter(None, about))}"]
    if left := len(advisories) - len(advisories[:limit]):
        yield [label, f"and {left} more, {rest}" if limit else f"{left}, {rest}"]

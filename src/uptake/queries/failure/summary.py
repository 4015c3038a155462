"""The catalog of training failures, and which methods claim to address each."""

import re
from collections import defaultdict

from pydantic import Field

from uptake.domain.failures import ClaimBasis
from uptake.domain.vocabulary import name_key
from uptake.queries.base import Record, columns, rows_of
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.failures import FailureRow, MethodFailureRow


class FailureSummary(Record):
    slug: str
    title: str
    summary: str
    symptoms: list[str] = Field(description="As users describe it, in English and Chinese.")


class Claim(Record):
    """A failure that a method is said to address. Uptake has not tested that it does."""

    failure: str
    title: str
    basis: ClaimBasis = Field(description="`abstract`: its paper only names the failure.")


def every_failure(snapshot: Snapshot) -> dict[str, FailureSummary]:
    """By slug, in the catalog's order."""
    return snapshot.remember(_load)


def claimants(snapshot: Snapshot, failure: str) -> dict[str, ClaimBasis]:
    """By the method's slug."""
    return snapshot.remember(_load_claims).get(failure, {})


def claims_of(snapshot: Snapshot, method: str) -> list[Claim]:
    return [
        Claim(failure=slug, title=failure.title, basis=basis)
        for slug, failure in every_failure(snapshot).items()
        if (basis := claimants(snapshot, slug).get(method))
    ]


def described_by(snapshot: Snapshot, text: str) -> list[FailureSummary]:
    """The failures that a text names by its title or words of it, or describes by a symptom."""
    # Its word lists take a while to load, and only a search needs them.
    from uptake.names.failures import named_failures

    known, key = every_failure(snapshot), name_key(text)
    exact = [slug for slug in known if key in (name_key(slug), name_key(known[slug].title))]
    described = [known[slug] for slug in exact or named_failures(text) if slug in known]
    return described or [failure for failure in known.values() if _has_words(failure, text)]


def _has_words(failure: FailureSummary, text: str) -> bool:
    """A word of four letters or more may be a beginning."""
    own = re.findall(r"[a-z]+", f"{failure.title} {failure.slug}".lower())
    typed = re.findall(r"\w+", text.lower())
    return bool(set(typed) - {"of", "no"}) and all(
        any(word == part or (len(part) > 3 and word.startswith(part)) for word in own)
        for part in typed
    )


def _load(snapshot: Snapshot) -> dict[str, FailureSummary]:
    rows = snapshot.connection.execute(rows_of(FailureRow).order_by(columns(FailureRow).position))
    return {row["slug"]: FailureSummary(**row) for row in rows.mappings()}


def _load_claims(snapshot: Snapshot) -> dict[str, dict[str, ClaimBasis]]:
    claims: dict[str, dict[str, ClaimBasis]] = defaultdict(dict)
    for row in snapshot.connection.execute(rows_of(MethodFailureRow)):
        claims[row.failure][row.method] = ClaimBasis(row.basis)
    return dict(claims)

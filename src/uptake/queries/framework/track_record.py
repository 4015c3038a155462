"""How a framework has treated new methods: those that it took, and those that it was offered."""

import datetime as dt
from collections import Counter
from statistics import median

from pydantic import Field

from uptake.domain.vocabulary import Outcome
from uptake.queries.base import Record
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.rows import found_in
from uptake.queries.method.check import Named
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.proposals import Proposal, every_proposal, pulls_as_of, threads_as_of


class Offer(Proposal):
    methods: list[Named] = Field(description="Empty where we do not know the method.")


class TrackRecord(Record):
    methods_taken: int = Field(description="Those since removed included.")
    median_days_to_land: int | None = Field(description="From publication, over `timed_methods`.")
    timed_methods: int = Field(
        description="Those published after its first landing, with an exact landing date."
    )
    threads_as_of: dt.date | None = Field(description="Null until all its threads were read.")
    pulls_as_of: dt.date | None = Field(description="Null until its heads were read from git.")
    outcomes: dict[Outcome, int]
    judged_proposals: int = Field(description="Those whose outcome is known.")
    share_unanswered: float | None = Field(
        description="Of `judged_proposals`, from 0 to 1. Null until all its threads were read."
    )
    proposals: list[Offer] = Field(description="The newest first.")


def track_record(snapshot: Snapshot, target: Target) -> TrackRecord:
    name, known = target.framework.name, every_method(snapshot)
    links = [found.implementation for found in found_in(snapshot, target).values()]
    taken = [link for link in links if link and link.method in known]
    # An older method waited for the framework to exist, which says nothing of its pace.
    began = min((link.date for link in taken), default=dt.date.max)
    waits = [
        (link.date - published).days
        for link in taken
        if (published := known[link.method].published)
        and published >= began
        and not link.date_is_upper_bound
    ]
    offers = _offers(snapshot, name)
    counts = Counter(offer.outcome for offer in offers)
    judged, read = len(offers) - counts[Outcome.UNKNOWN], threads_as_of(snapshot, name)
    return TrackRecord(
        methods_taken=len(taken),
        median_days_to_land=round(median(waits)) if waits else None,
        timed_methods=len(waits),
        threads_as_of=read,
        pulls_as_of=pulls_as_of(snapshot, name),
        outcomes={outcome: counts[outcome] for outcome in Outcome if counts[outcome]},
        judged_proposals=judged,
        share_unanswered=counts[Outcome.OPEN_UNANSWERED] / judged if read and judged else None,
        proposals=offers,
    )


def _offers(snapshot: Snapshot, framework: str) -> list[Offer]:
    """One per thread, though it may propose several methods."""
    known = every_method(snapshot)
    offers: dict[str, Offer] = {}
    for link in every_proposal(snapshot):
        if link.framework == framework:
            new = Offer(**vars(link.proposal), methods=[])
            offer = offers.setdefault(new.url, new)
            offer.code = offer.code or new.code
            if link.method in known:
                offer.methods.insert(0, Named.of(known[link.method]))
    return list(offers.values())

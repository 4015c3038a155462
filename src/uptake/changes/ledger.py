"""Bring the ledger of change events into line with the findings."""

import datetime as dt
import uuid
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import replace

from uptake.changes.events import events_of
from uptake.domain.changes import ChangeEvent, ChangeKind, LedgerEntry, Standing
from uptake.domain.findings import Findings, followed
from uptake.domain.threads import ThreadFinding
from uptake.domain.vocabulary import Outcome, ThreadKind

_ENTRY_IDS = uuid.UUID("6f1d0c52-5b0e-4c3b-9a57-7d1f4be0a9c4")


def changed_entries(
    stored: Sequence[LedgerEntry],
    findings: Findings,
    threads: Iterable[ThreadFinding],
    now: dt.datetime,
    *,
    all_layers: bool,
    inherited: Collection[str] = (),
) -> list[LedgerEntry]:
    """An analysis that leaves out a layer announces nothing: it only hides what it does not find.

    The past of the `inherited` frameworks came with the starter findings, and is no news.
    """
    proposals = [thread for thread in threads if thread.kind is ThreadKind.PROPOSAL]
    found = {event.identity: event for event in events_of(findings, proposals)}
    read = {copy.framework.name for copy in findings.frameworks if copy.as_of}
    tracked = {copy.framework.name for copy in findings.frameworks}
    unread = {(t.repository, t.number) for t in proposals if t.outcome == Outcome.UNKNOWN}
    # Should the clock have gone back, a poller must still not be ahead of a new entry.
    now = max([now, *(entry.updated_at + dt.timedelta.resolution for entry in stored)])

    def was_looked_for(event: ChangeEvent) -> bool:
        if event.kind is ChangeKind.DECIDED and (event.repository, event.number) in unread:
            return False
        is_of_thread = event.kind in (ChangeKind.PROPOSED, ChangeKind.DECIDED)
        return all_layers and event.framework in (tracked if is_of_thread else read)

    changed, matched = [], set()
    for entry in sorted(stored, key=lambda entry: _precedence(entry, findings)):
        event = replace(entry.event, method=followed(findings.slugs, entry.event.method))
        kept = replace(entry, event=event) if all_layers else entry
        if event.identity in matched:
            # Two methods were merged, and each had this event.
            new = _hidden(kept)
        elif event.identity in found:
            matched.add(event.identity)
            new = _confirmed(kept, found[event.identity], now, all_layers)
        elif was_looked_for(event) and entry.standing is not Standing.WITHDRAWN:
            new = replace(kept, standing=Standing.WITHDRAWN, updated_at=now)
        else:
            new = _hidden(kept)
        if new != entry:
            changed.append(new)
    taken = {entry.id for entry in stored}
    for event in (found[key] for key in found.keys() - matched) if all_layers else ():
        is_old = not stored and event.framework in inherited
        moment = min(now, dt.datetime.combine(event.date, dt.time(), dt.UTC)) if is_old else now
        changed.append(LedgerEntry(_new_id(event, taken), event, moment))
    return changed


def _precedence(entry: LedgerEntry, findings: Findings) -> tuple[bool, bool, str]:
    """Of two entries for one event, the one that readers hold to be true goes on."""
    slug = entry.event.method
    return entry.standing is not Standing.CURRENT, followed(findings.slugs, slug) != slug, entry.id


def _confirmed(
    entry: LedgerEntry, event: ChangeEvent, now: dt.datetime, all_layers: bool
) -> LedgerEntry:
    was_withdrawn = entry.standing is Standing.WITHDRAWN
    if all_layers and (was_withdrawn or event != entry.event):
        return LedgerEntry(entry.id, event, now)
    return entry if was_withdrawn else replace(entry, standing=Standing.CURRENT)


def _hidden(entry: LedgerEntry) -> LedgerEntry:
    is_current = entry.standing is Standing.CURRENT
    return replace(entry, standing=Standing.HIDDEN) if is_current else entry


def _new_id(event: ChangeEvent, taken: Container[str]) -> str:
    """The same on every instance, so that a reader can move from one to another."""
    key = uuid.uuid5(_ENTRY_IDS, "\n".join(event.identity))
    # An entry keeps its id when its slug is redirected, and the slug may come into use again.
    while str(key) in taken:
        key = uuid.uuid5(key, "again")
    return str(key)

"""The catalog's word on a framework's commits takes the place of what was detected."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.advisories.history import RepositoryHistory
from uptake.catalog.advisories.format import SHORT_SHA, AdvisoryEntry
from uptake.catalog.advisories.loading import ReadCommits
from uptake.domain.advisories import Advisory, AdvisoryCoverage, AdvisoryKind
from uptake.domain.objective import AnswerBasis


def curated(
    found: Iterable[Advisory],
    read: ReadCommits,
    histories: Sequence[RepositoryHistory],
    tags: Sequence[str],
) -> list[Advisory]:
    """With no `histories`, as for starter findings, entries can only describe what was `found`."""
    placed = {advisory.commit: advisory for advisory in found}
    for history in histories:
        placed |= {advisory.commit: advisory for advisory in _placed(history, read)}
    advisories = [
        _described(advisory, entry, tags) if entry else advisory
        for advisory in placed.values()
        if (entry := read.entry(advisory.commit)) or advisory.commit not in read
    ]
    fixes = {
        entry.introduced[:SHORT_SHA]: advisory
        for advisory in advisories
        if (entry := read.entry(advisory.commit)) and entry.introduced
    }
    return [_cured(advisory, fixes.get(advisory.commit[:SHORT_SHA])) for advisory in advisories]


def coverage_of(framework: str, main: RepositoryHistory, read: ReadCommits) -> AdvisoryCoverage:
    """`main` has been examined. A reading that goes past our copy covers all of that."""
    assert main.examined_through
    examined = main.examined_through.date
    if not read.since:
        return AdvisoryCoverage(framework, examined)
    through = main.commit(read.through) or main.examined_through
    return AdvisoryCoverage(framework, examined, read.since, min(through.date, examined))


def with_wholes(advisory: Advisory, wholes: Mapping[str, str]) -> Advisory:
    """A composite method has the advisories of its parts. `wholes` is by part."""
    more = (wholes[slug] for slug in advisory.methods if slug in wholes)
    return replace(advisory, methods=tuple(dict.fromkeys((*advisory.methods, *more))))


def _placed(history: RepositoryHistory, read: ReadCommits) -> Iterator[Advisory]:
    for entry in read.entries.values():
        if (commit := history.commit(entry.commit)) and not history.is_undone(commit):
            edits = history.edits.get(commit.position, ())
            advisory = history.advisory(commit, entry.kind, edits, history.commit(entry.introduced))
            if entry.since and entry.kind is AdvisoryKind.FIX:
                # The release that the entry names says more than the statements do.
                lacking = history.advisory(commit, AdvisoryKind.CHANGE, edits).affected
                advisory = replace(advisory, affected=lacking, start_is_known=True)
            yield advisory


def _described(advisory: Advisory, entry: AdvisoryEntry, tags: Sequence[str]) -> Advisory:
    first = entry.since or entry.not_before
    earlier = tags[: tags.index(first)] if first in tags else ()
    return replace(
        advisory,
        basis=AnswerBasis.MODEL_READ,
        summary=entry.summary,
        effect=entry.effect,
        kind=entry.kind,
        area=entry.area,
        methods=entry.methods,
        trainers=entry.trainers,
        when=entry.when,
        unset=entry.unset,
        only=entry.only,
        affected=tuple(tag for tag in advisory.affected if tag not in earlier),
    )


def _cured(advisory: Advisory, fix: Advisory | None) -> Advisory:
    if not fix or advisory.kind is not AdvisoryKind.REGRESSION:
        return advisory
    affected = tuple(tag for tag in advisory.affected if tag in fix.affected)
    return replace(advisory, fixed_by=fix.commit, affected=affected)

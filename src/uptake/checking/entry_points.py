"""Which entry point takes a config's settings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from uptake.checking.lookup import KeyLookup
from uptake.configs.records import GivenSetting, ProgramKind, Reading
from uptake.domain.schema import CONFIG_NAME, EntryKind, EntryPoint, Schema

# Of a config's keys, the share that an entry point must declare to be taken for its own.
_LEAST_FIT = 0.4
_STARTED = (ProgramKind.MODULE, ProgramKind.SCRIPT, ProgramKind.COMMAND)


class Certainty(Enum):
    NAMED = auto()
    # The config starts nothing, so one of the release's entry points is to load it.
    INFERRED = auto()
    # It starts a program that we do not know, which may declare keys of its own.
    STAND_IN = auto()


@dataclass(frozen=True)
class Invocation:
    """Settings that go to one entry point. `lookup` is None if we know none that takes them."""

    reading: Reading
    settings: list[GivenSetting]
    lookup: KeyLookup | None
    certainty: Certainty


class EntryPoints:
    """Those of one release. What is worked out of them is kept, for the next config."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._lookups: dict[tuple[str, frozenset[tuple[str, str]]], KeyLookup] = {}

    def invocations(self, reading: Reading) -> Iterator[Invocation]:
        """The main one first. In Python, each config class takes its own arguments."""
        by_owner: dict[str, list[GivenSetting]] = defaultdict(list)
        for setting in reading.settings:
            by_owner[setting.owner].append(setting)
        classes = [p.name for p in reading.programs if p.kind is ProgramKind.CONFIG_CLASS]
        groups = [(owner, by_owner[owner]) for owner in classes if owner in by_owner]
        found = [self._invocation(reading, settings, owner) for owner, settings in groups]
        if "" in by_owner or not found:
            found.append(self._invocation(reading, by_owner[""], ""))
        yield from sorted(found, key=lambda invocation: invocation.lookup is None)
        for run in reading.other_runs:
            if entry := self._named(run):
                yield Invocation(
                    run, run.settings, self.lookup(entry, run.settings), Certainty.NAMED
                )

    def lookup(self, entry: EntryPoint, settings: list[GivenSetting]) -> KeyLookup:
        bare = self._lookups.setdefault((entry.name, frozenset()), KeyLookup(entry))
        selectors = bare.selectors | {CONFIG_NAME, "--config"}
        chosen = {
            name: setting.value
            for setting in settings
            if (name := bare.name_of(setting)) in selectors or (name := setting.key) in selectors
        }
        selection = (entry.name, frozenset(chosen.items()))
        if selection not in self._lookups:
            self._lookups[selection] = KeyLookup(entry.selected(chosen))
        return self._lookups[selection]

    def _invocation(self, reading: Reading, settings: list[GivenSetting], owner: str) -> Invocation:
        entry = self.schema.entry_point(owner) if owner else self._named(reading)
        if entry or owner:
            return Invocation(
                reading, settings, self.lookup(entry, settings) if entry else None, Certainty.NAMED
            )
        starts = any(program.kind in _STARTED for program in reading.programs)
        certainty = Certainty.STAND_IN if starts else Certainty.INFERRED
        return Invocation(reading, settings, self.best_fit(settings), certainty)

    def _named(self, reading: Reading) -> EntryPoint | None:
        for program in reading.programs:
            entry = self.schema.entry_point(program.name)
            if entry and (entry.kind is EntryKind.CLASS) == (program.kind not in _STARTED):
                return entry
        return None

    def best_fit(self, settings: list[GivenSetting]) -> KeyLookup | None:
        """Of equals, the most central. A config for other defaults may fit a variant."""
        distinct = list({setting.key: setting for setting in settings}.values())
        best, most = None, max(len(distinct) * _LEAST_FIT, 1) - 0.01
        for entry in self.schema.entry_points:
            names = [v.value for v in entry.variants if v.selector == CONFIG_NAME]
            choices = [[replace(_SELECTOR, value=name), *distinct] for name in names]
            for choice in (distinct, *choices):
                lookup = self.lookup(entry, choice)
                if (fit := sum(map(lookup.knows, distinct))) > most:
                    best, most = lookup, fit
            if most == len(distinct):
                break
        return best


_SELECTOR = GivenSetting(CONFIG_NAME, "", 0)

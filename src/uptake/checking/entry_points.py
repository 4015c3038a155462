"""Which entry point takes a config's settings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from uptake.checking.lookup import KeyLookup
from uptake.checking.values import value_fault
from uptake.configs.records import GivenSetting, ProgramKind, Reading
from uptake.domain.schema import CONFIG_NAME, EntryKind, EntryPoint, Schema
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of

# Of a config's keys, the share that an entry point must declare to be taken for its own.
_LEAST_FIT = 0.4
_OTHER = "the user's own"
_NEARLY = 0.97
_CHANGES_DEFAULTS = re.compile(r"@|^hydra\.searchpath$")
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
    # For a stand-in, the program that really takes them.
    program: str = ""
    # Where the config names no entry point, the others that fit it nearly as well.
    rivals: Sequence[KeyLookup] = ()

    def other_taker(self, setting: GivenSetting) -> EntryPoint | None:
        for rival in self.rivals:
            key = rival.find(setting)
            if key and key.read is not False and not value_fault(setting, key):
                return rival.entry
        return None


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
        options = {variant.value for variant in entry.variants}
        chosen = {
            # Any other value acts alike, so that what is kept cannot grow without end.
            name: value if (value := setting.value.removesuffix(".yaml")) in options else _OTHER
            for setting in settings
            if (name := bare.name_of(setting)) in selectors or (name := setting.key) in selectors
        }
        if any(_CHANGES_DEFAULTS.search(s.key) and s.key not in selectors for s in settings):
            chosen["--config"] = _OTHER
        selection = (entry.name, frozenset(chosen.items()))
        if selection not in self._lookups:
            self._lookups[selection] = KeyLookup(entry.selected(chosen))
        return self._lookups[selection]

    def _invocation(self, reading: Reading, settings: list[GivenSetting], owner: str) -> Invocation:
        entry = self.schema.entry_point(owner) if owner else self._named(reading)
        if entry:
            lookup = self.lookup(entry, settings)
            # An entry point may hand its arguments to another, which one of them names.
            for setting in settings:
                if setting.key.endswith("entrypoint") and not lookup.knows(setting):
                    return Invocation(reading, settings, lookup, Certainty.STAND_IN, setting.value)
            return Invocation(reading, settings, lookup, Certainty.NAMED)
        if owner:
            return Invocation(reading, settings, None, Certainty.NAMED)
        fitting = self.fitting(settings)
        best = fitting[0] if fitting else None
        for program in reading.programs:
            if program.kind in _STARTED:
                return Invocation(reading, settings, best, Certainty.STAND_IN, program.name)
        return Invocation(reading, settings, best, Certainty.INFERRED, "", fitting[1:])

    def _named(self, reading: Reading) -> EntryPoint | None:
        for program in reading.programs:
            entry = self.schema.entry_point(program.name)
            if entry and (entry.kind is EntryKind.CLASS) == (program.kind not in _STARTED):
                return entry
        return None

    def fitting(self, settings: list[GivenSetting]) -> list[KeyLookup]:
        """The best first, and of equals the most central. It may be one for other defaults."""
        distinct = list({setting.key: setting for setting in settings}.values())
        fits: dict[KeyLookup, int] = {}
        for entry in self.schema.entry_points:
            names = [v.value for v in entry.variants if v.selector == CONFIG_NAME]
            choices = [[replace(_SELECTOR, value=name), *distinct] for name in names]
            for choice in (distinct, *choices):
                lookup = self.lookup(entry, choice)
                fits[lookup] = sum(map(lookup.knows, distinct))
        # Examples and experiments keep keys that the core has dropped: one more key is no sign.
        ranks = {
            candidate: n - (tier_of(candidate.entry.path) is not Tier.CORE)
            for candidate, n in fits.items()
        }
        least = max(len(distinct) * _LEAST_FIT, max(ranks.values(), default=0) * _NEARLY, 1)
        return sorted(
            (candidate for candidate in fits if fits[candidate] >= least),
            key=lambda candidate: -ranks[candidate],
        )


_SELECTOR = GivenSetting(CONFIG_NAME, "", 0)

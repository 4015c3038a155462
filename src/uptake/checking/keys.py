"""The problems of the settings that go to one entry point."""

from dataclasses import dataclass, field

from uptake.checking.entry_points import Certainty, Invocation
from uptake.checking.history import FormerKey, KeyHistory
from uptake.checking.lookup import KeyLookup, sections_of
from uptake.checking.records import UncheckedReason
from uptake.checking.values import same_value, value_fault
from uptake.configs.records import GapKind, GivenSetting, Notation
from uptake.domain.problems import Problem, ProblemCode, Severity, SourceLine
from uptake.domain.schema import Loader, SchemaKey, UnknownKeys

ERROR, WARNING, NOTE = Severity
# Each is looked for among all keys, and in the other releases.
_MAX_UNDECLARED = 500
_DOTTED = (Loader.HYDRA, Loader.DOTTED)


@dataclass
class KeyCheck:
    invocation: Invocation
    lookup: KeyLookup
    history: KeyHistory
    problems: list[Problem] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)
    # By reason and detail.
    unchecked: dict[tuple[UncheckedReason, str], list[str]] = field(default_factory=dict)
    # The declared keys and sections that the config sets, also under a former name.
    given: set[str] = field(default_factory=set)
    _added: set[str] = field(default_factory=set)

    def run(self) -> None:
        settings = self.invocation.settings
        undeclared = 0
        last = {setting.key: setting for setting in settings}
        for setting in settings:
            name = self.lookup.name_of(setting)
            is_overruled = last[setting.key] is not setting and not last[setting.key].is_conditional
            if key := self.lookup.find(setting):
                self._declared(setting, key, is_overruled)
            elif key := self._typed_as_a_flag(setting):
                self._dashed(setting, key)
            elif not self._is_for_the_loader(setting, name):
                undeclared += 1
                if undeclared > _MAX_UNDECLARED or self._is_shared(setting):
                    self._skip(setting, UncheckedReason.UNDECLARED)
                else:
                    self._undeclared(setting, name)
            self.given.add(key.name if key else name)
            if setting.prefix[:1] == "+" or setting.notation is Notation.FIELD:
                self._added.update((name, *sections_of(name)))

    def _typed_as_a_flag(self, setting: GivenSetting) -> SchemaKey | None:
        is_dashed = self.lookup.entry.loader in _DOTTED and setting.notation is Notation.FLAG
        name = setting.key.removeprefix("--")
        return self.lookup.entry.keys.get(name) if is_dashed and "." in name else None

    def _dashed(self, setting: GivenSetting, key: SchemaKey) -> None:
        use = f"{self.lookup.spelling(key, Notation.OVERRIDE)}={setting.value or 'true'}"
        message = f"{self.lookup.entry.name} takes `{use}`, and no flag `{setting.key}`."
        severity = ERROR if self.lookup.entry.loader is Loader.HYDRA else WARNING
        self._report(ProblemCode.UNKNOWN_KEY, severity, setting, message, key, use)
        self.checked.add(setting.key)

    def _is_for_the_loader(self, setting: GivenSetting, name: str) -> bool:
        if name in self.lookup.selectors or name in self.lookup.sections:
            return True
        if self.lookup.entry.loader in _DOTTED:
            is_group = "/" in name or "@" in name
            return setting.notation is Notation.FLAG or is_group or name.startswith("hydra.")
        # A section in capitals holds environment variables.
        return name.lstrip("-") in ("config", "help") or name.partition(".")[0].isupper()

    def _declared(self, setting: GivenSetting, key: SchemaKey, is_overruled: bool) -> None:
        self.checked.add(setting.key)
        if self._is_hydra_override(setting):
            self._check_plus(setting, key)
        if is_overruled or setting.prefix == "~":
            return
        if not setting.is_known:
            if key.choices:
                self._skip(setting, UncheckedReason.UNKNOWN_VALUE)
        elif key.read is not False and (fault := value_fault(setting, key)):
            given = f"not `{setting.value[:100]}`" if setting.value else "and is given none"
            message = f"`{setting.key}` takes {fault.expected}, {given}."
            is_stray = key.switch is not None and self._refuses_stray_words()
            severity = ERROR if fault.is_refused or is_stray else WARNING
            self._report(ProblemCode.INVALID_VALUE, severity, setting, message, key, fault.use)
        if key.read is False and not self._is_passed_on(key):
            self._ignored(setting, key)

    def _refuses_stray_words(self) -> bool:
        entry = self.lookup.entry
        is_strict = entry.loader is Loader.ARGPARSE and entry.unknown_keys is UnknownKeys.REFUSED
        return is_strict and all(name.startswith("-") for name in entry.keys)

    def _is_passed_on(self, key: SchemaKey) -> bool:
        """A section of keyword arguments is handed on whole, so no code need name its keys."""
        section = key.name.rpartition(".")[0]
        parent = section.rpartition(".")[0]
        return section.endswith("kwargs") and any(
            other.read and name.rpartition(".")[0] == parent
            for name, other in self.lookup.entry.keys.items()
        )

    def _is_hydra_override(self, setting: GivenSetting) -> bool:
        needs_plus = self.lookup.entry.unknown_keys is UnknownKeys.NEEDS_PLUS
        return needs_plus and setting.notation is Notation.OVERRIDE and not setting.is_in_list

    def _check_plus(self, setting: GivenSetting, key: SchemaKey) -> None:
        has_value = not key.needs_plus and key.default_is_known and key.default is not None
        if key.needs_plus and not setting.prefix and key.name not in self._added:
            message = f"`{key.name}` is not among the defaults, so Hydra takes it only with a `+`."
            self._report(ProblemCode.UNKNOWN_KEY, ERROR, setting, message, key, f"+{key.name}")
        elif setting.prefix == "+" and has_value and setting.value[:1] not in ("[", "{"):
            message = f"`{key.name}` is among the defaults, so Hydra refuses it with a `+`."
            self._report(ProblemCode.CONFLICT, ERROR, setting, message, key, key.name)

    def _ignored(self, setting: GivenSetting, key: SchemaKey | None) -> None:
        is_default = bool(key and key.default_is_known and same_value(setting.value, key.default))
        is_default |= setting.value in ("{}", "[]")
        if (is_default and self.invocation.reading.is_saved) or self._is_shared(setting):
            return
        former = self.history.former(setting)
        message = f"`{setting.key}` is accepted, but {self.lookup.entry.name} does not read it."
        message += f" {former.release} did." if former else ""
        use = self._successor(setting, former) if former else None
        severity = NOTE if is_default else WARNING
        self._report(ProblemCode.IGNORED, severity, setting, message, key, use)

    def _undeclared(self, setting: GivenSetting, name: str) -> None:
        entry, reading = self.lookup.entry, self.invocation.reading
        holder, part = self.lookup.holder(name), entry.open_part(name)
        is_referred_to = not reading.referenced.isdisjoint((name, *sections_of(name)))
        if is_referred_to and not self._is_typed(setting):
            return
        is_refused = self._is_refused(setting, name, is_open=bool(holder or part))
        is_private = name.rpartition(".")[2].startswith("_")
        if holder:
            self.given.add(holder.name)
        if (
            not is_refused
            and not setting.is_in_list
            and entry.ignores(holder.name if holder else name)
        ):
            self._ignored(setting, holder)
        elif not holder and (former := self.history.former(setting)):
            # A dependency would define it only if the release had declared it a second time.
            is_dependency = bool(part and part.defined_by)
            self._gone(
                setting, former, is_refused or (is_dependency and self._is_refused(setting, name))
            )
        elif is_refused and (holder or part):
            message = f"`{name}` is not among the defaults, so Hydra takes it only with a `+`."
            self._report(ProblemCode.UNKNOWN_KEY, ERROR, setting, message, holder, f"+{name}")
        elif reading.is_saved or setting.is_in_list or is_private:
            self._skip(setting, UncheckedReason.UNDECLARED)
            return
        elif not (holder or setting.prefix) and (first := self.history.first_later(setting)):
            message = f"{entry.name} has no key `{setting.key}` yet. It comes in {first}."
            severity = ERROR if is_refused else WARNING
            self._report(ProblemCode.UNKNOWN_KEY, severity, setting, message, None, None)
        elif (slip := self.lookup.misspelt(name)) or is_refused:
            self._unknown(
                setting, slip or self.lookup.nearest(name), ERROR if is_refused else WARNING
            )
        elif holder or part:
            owners = [part.defined_by for part in entry.open_parts if part.covers(name)]
            names = dict.fromkeys(filter(None, owners))
            self._skip(setting, UncheckedReason.OPEN_PART, " or ".join(list(names)[:3]))
            return
        elif self._is_likely_unread(setting, name):
            nearest = self.lookup.nearest(name)
            self._unknown(setting, nearest, WARNING if nearest and not setting.prefix else NOTE)
        else:
            self._skip(setting, UncheckedReason.UNDECLARED)
            return
        self.checked.add(setting.key)

    def _is_likely_unread(self, setting: GivenSetting, name: str) -> bool:
        """A whole section that nothing declares is more often the user's own than a mistake."""
        is_in_place = "." not in name or name.rpartition(".")[0] in self.lookup.sections
        is_dropped = self.lookup.entry.unknown_keys is UnknownKeys.IGNORED
        return is_in_place and (is_dropped or self._is_hydra_override(setting))

    def _is_shared(self, setting: GivenSetting) -> bool:
        """A script that fills a config class from its flags has flags of its own too."""
        gaps = self.invocation.reading.gaps
        is_flag = setting.notation is Notation.FLAG
        return is_flag and any(gap.kind is GapKind.COMMAND_LINE for gap in gaps)

    def _is_typed(self, setting: GivenSetting) -> bool:
        return setting.notation is not Notation.FIELD

    def _is_refused(self, setting: GivenSetting, name: str, is_open: bool = False) -> bool:
        entry = self.lookup.entry
        if self._is_hydra_override(setting):
            return setting.prefix[:1] != "+" and name not in self._added
        # Argparse is not asked about the keys of a file, and Python lets any attribute be set.
        is_unseen = entry.loader is Loader.ARGPARSE and not self._is_typed(setting)
        # The user's own script may add a key to the top of the class that a file fills.
        is_inferred = self.invocation.certainty is Certainty.INFERRED
        is_unseen |= is_inferred and entry.loader in _DOTTED and "." not in name
        is_let_in = is_open or is_unseen or setting.is_assigned or setting.prefix[:1] == "+"
        return entry.unknown_keys is UnknownKeys.REFUSED and not is_let_in

    def _unknown(
        self, setting: GivenSetting, nearest: SchemaKey | None, severity: Severity
    ) -> None:
        entry = self.lookup.entry
        message = f"{entry.name} has no key `{setting.key}`."
        if severity is not ERROR:
            fate = "it may do nothing"
            if self._is_refused(setting, setting.key) and not self._is_hydra_override(setting):
                fate = "it is refused unless other code defines it"
            message = f"{entry.name} declares no key `{setting.key}`, so {fate}."
        use = self.lookup.spelling(nearest, setting.notation) if nearest else None
        message += f" The nearest is `{use}`." if use else ""
        self._report(ProblemCode.UNKNOWN_KEY, severity, setting, message, nearest, use)

    def _gone(self, setting: GivenSetting, former: FormerKey, is_refused: bool) -> None:
        if self.invocation.reading.is_saved and same_value(setting.value, former.key.default):
            return
        use = self._successor(setting, former)
        message = f"`{setting.key}` was in {former.release}, and "
        message += f"is `{use}` in this release." if use else "is not in this release."
        message += "" if is_refused else " The run may start, and do without it."
        code, severity = (
            ProblemCode.RENAMED if use else ProblemCode.REMOVED,
            ERROR if is_refused else WARNING,
        )
        old = SourceLine(former.key.path, former.key.line, former.release)
        self._report(code, severity, setting, message, former.successor, use, old)

    def _successor(self, setting: GivenSetting, former: FormerKey) -> str | None:
        if not former.successor:
            return None
        self.given.add(former.successor.name)
        name = self.lookup.name_of(setting)
        inner = name.removeprefix(former.key.name) if name.startswith(f"{former.key.name}.") else ""
        spelling = self.lookup.spelling(former.successor, setting.notation) + inner
        return f"{setting.prefix}{spelling.lstrip('+')}" if inner else spelling

    def _skip(self, setting: GivenSetting, reason: UncheckedReason, detail: str = "") -> None:
        self.unchecked.setdefault((reason, detail), []).append(setting.key)

    def _report(
        self,
        code: ProblemCode,
        severity: Severity,
        setting: GivenSetting,
        message: str,
        key: SchemaKey | None,
        use: str | None,
        *evidence: SourceLine,
    ) -> None:
        entry, invocation = self.lookup.entry, self.invocation
        if setting.is_conditional:
            message += " It is set only on a condition."
        if invocation.certainty is Certainty.STAND_IN:
            message += f" We have not read {invocation.program}, which may differ."
        is_doubtful = invocation.certainty is Certainty.STAND_IN or invocation.reading.is_saved
        is_doubtful |= setting.is_conditional or not self.history.release.is_exact
        if severity is ERROR and is_doubtful:
            severity = WARNING
        if severity is not NOTE and (other := invocation.other_taker(setting)):
            was_its_own = code in (ProblemCode.REMOVED, ProblemCode.RENAMED)
            severity, message = (
                WARNING if was_its_own else NOTE,
                f"{message} {other.name} takes it.",
            )
        place = SourceLine(key.path, key.line) if key else SourceLine(entry.path, entry.line)
        self.problems.append(
            Problem(
                code,
                severity,
                setting.key,
                message,
                setting.line,
                setting.file,
                use,
                (place, *evidence),
            )
        )

"""The keys that a config does not set: mandatory ones, and those whose default changes."""

from collections.abc import Iterator

from uptake.checking.entry_points import Certainty
from uptake.checking.keys import KeyCheck
from uptake.checking.lookup import sections_of
from uptake.checking.values import same_value, written
from uptake.configs.records import GapKind, Notation
from uptake.domain.problems import Problem, ProblemCode, Severity, SourceLine
from uptake.domain.schema import SchemaKey
from uptake.options.words import is_algorithmic
from uptake.renames.key_changes import KeyChange, KeyChangeKind


def missing_keys(check: KeyCheck) -> Iterator[Problem]:
    """Only a note where the rest may be given when the run is started."""
    reading, entry = check.invocation.reading, check.lookup.entry
    if reading.is_saved or any(gap.may_hide_settings for gap in reading.gaps):
        return
    may_follow = any(gap.kind is GapKind.CALLER_ARGUMENTS for gap in reading.gaps)
    is_whole = check.invocation.certainty is Certainty.NAMED and not may_follow
    filled = {section for name in check.given for section in sections_of(name)} | check.given
    for key in entry.keys.values():
        if not key.required or key.read is False or key.name in filled:
            continue
        if check.given.isdisjoint(sections_of(key.name)) and not _is_switched_off(key, check):
            yield Problem(
                ProblemCode.MISSING,
                Severity.ERROR if is_whole and check.history.release.is_exact else Severity.NOTE,
                key.name,
                f"{entry.name} needs `{key.name}`, which this config does not set.",
                file=reading.file,
                evidence=(SourceLine(key.path, key.line),),
            )


def changed_defaults(check: KeyCheck, changes: list[KeyChange], origin: str) -> Iterator[Problem]:
    """`check` has been run, at the release that the config moves to."""
    reading, settings = check.invocation.reading, check.invocation.settings
    notation = settings[-1].notation if settings else Notation.FIELD
    may_be_set = any(gap.may_hide_settings for gap in reading.gaps)
    for change in changes:
        old, new = change.before, change.after
        if change.kind is not KeyChangeKind.DEFAULT_CHANGED or not old or not new:
            continue
        is_set = not check.given.isdisjoint((old.name, new.name, *sections_of(new.name)))
        is_internal = new.name.rpartition(".")[2].startswith("_")
        if is_set or old.required or new.required or is_internal or _is_switched_off(new, check):
            continue
        before, after = written(old.default, notation), written(new.default, notation)
        message = f"The default of `{new.name}` changes from `{before}` to `{after}`."
        message += " What could not be read may set it." * may_be_set
        yield Problem(
            ProblemCode.DEFAULT_CHANGED,
            Severity.WARNING if is_algorithmic(new.name.rpartition(".")[2]) else Severity.NOTE,
            new.name,
            message,
            file=reading.file,
            use=_pinned(old, new, before),
            evidence=(SourceLine(new.path, new.line), SourceLine(old.path, old.line, origin)),
        )


def _pinned(old: SchemaKey, new: SchemaKey, value: str) -> str | None:
    """The setting that keeps the old default, if the new release can be given it."""
    is_gone = new.choices_are_closed and old.default not in new.choices
    if is_gone or new.switch is not None or (new.name.startswith("--") and old.default is None):
        return None
    return (
        f"{new.name} {value}"
        if new.name.startswith("--")
        else f"{'+' * new.needs_plus}{new.name}={value}"
    )


def _is_switched_off(key: SchemaKey, check: KeyCheck) -> bool:
    """Whether it lies in a section whose `enable` is false."""
    typed = {setting.key: setting for setting in check.invocation.settings}
    for section in sections_of(key.name):
        for name in {f"{section}.enable", f"{section}.enabled"} - {key.name}:
            if switch := check.lookup.entry.keys.get(name):
                setting = typed.get(name)
                if same_value(setting.value, False) if setting else switch.default is False:
                    return True
    return False

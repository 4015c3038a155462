"""Check a config at its own release, or at one that it is to move to."""

from collections.abc import Iterator
from dataclasses import replace

from uptake.checking.entry_points import Certainty, EntryPoints, Invocation
from uptake.checking.history import KeyHistory, ReleaseKeys
from uptake.checking.keys import KeyCheck
from uptake.checking.lookup import KeyLookup, closest
from uptake.checking.records import ConfigCheck, Unchecked, UncheckedReason
from uptake.checking.unset import changed_defaults, missing_keys
from uptake.configs.records import GapKind, GivenSetting, Reading
from uptake.domain.problems import Problem, ProblemCode, Severity, SourceLine, worst_first
from uptake.domain.schema import CONFIG_NAME, Loader

_MALFORMED = {
    GapKind.SYNTAX: Severity.ERROR,
    GapKind.NOT_PARSED: Severity.WARNING,
    GapKind.MISSING_SPACE: Severity.WARNING,
    GapKind.STRAY_WORD: Severity.WARNING,
    # Git on Windows may convert them again on the way to the cluster.
    GapKind.LINE_ENDS: Severity.NOTE,
}
_MAX_NEVER_PASSED = 10


def without_shipped_includes(reading: Reading, release: ReleaseKeys) -> Reading:
    """`--config-name ppo_trainer` hides nothing where the release has those defaults."""
    unopened = {include.name for include in reading.includes if include.path is None}
    if not unopened or not release.entry_points:
        return reading
    shipped = {
        f"{variant.value}.yaml"
        for invocation in release.entry_points.invocations(reading)
        for variant in (invocation.lookup.entry.variants if invocation.lookup else ())
        if variant.selector == CONFIG_NAME
    }
    known = {name for name in unopened if name.rpartition("/")[2] in shipped}
    return replace(reading, gaps=[gap for gap in reading.gaps if gap.text not in known])


def check_config(reading: Reading, release: ReleaseKeys) -> ConfigCheck:
    if not release.entry_points:
        return _without_schema(reading)
    invocations = list(release.entry_points.invocations(reading))
    checks = [_checked(invocation, release) for invocation in invocations]
    return _gathered(reading, invocations, checks, [])


def check_upgrade(reading: Reading, origin: ReleaseKeys, target: ReleaseKeys) -> ConfigCheck:
    """All the problems that it has at `target`, with what has changed since `origin`."""
    if not origin.entry_points or not target.entry_points:
        return check_config(reading, target)
    invocations: list[Invocation] = []
    checks: list[KeyCheck | None] = []
    problems: list[Problem] = []
    for old in origin.entry_points.invocations(reading):
        lookup = old.lookup and target.lookup(old.lookup.entry, old.settings, origin)
        new = replace(old, lookup=lookup or _heir(old, target.entry_points), rivals=())
        if old.lookup and old.certainty is Certainty.NAMED:
            if lookup:
                problems += _lost_defaults(old, lookup, origin)
            else:
                new = replace(new, certainty=Certainty.STAND_IN, program=old.lookup.entry.name)
            problems += _entry_point_changes(old, new, origin, target)
        invocations.append(new)
        checks.append(check := _checked(invocations[-1], target, (origin, old)))
        if check and old.lookup and old.reading is reading:
            changes = target.changes_since(origin, old.lookup, check.lookup, old.settings)
            problems += changed_defaults(check, changes, origin.label)
    return _gathered(reading, invocations, checks, problems)


def _heir(old: Invocation, entry_points: EntryPoints) -> KeyLookup | None:
    """For a config whose entry point is gone: of those that fit it, the most like that one."""
    if old.certainty is not Certainty.NAMED:
        return next(iter(entry_points.fitting(old.settings)), None)
    if not old.lookup:
        return None
    had = old.lookup.entry.keys.keys()
    alike = {
        candidate.entry.name: candidate
        for candidate in reversed(entry_points.fitting(old.settings))
        if 2 * len(had & candidate.entry.keys.keys()) > len(had)
    }
    name = old.lookup.entry.name
    return alike.get(closest(name, alike, len(name)) or "")


def _checked(
    invocation: Invocation,
    release: ReleaseKeys,
    origin: tuple[ReleaseKeys, Invocation] | None = None,
) -> KeyCheck | None:
    if not invocation.lookup:
        return None
    history = KeyHistory(release, invocation.lookup, invocation.settings)
    if origin and origin[1].lookup:
        history.origin = (origin[0], origin[1].lookup)
    check = KeyCheck(invocation, invocation.lookup, history)
    check.run()
    return check


def _entry_point_changes(
    old: Invocation, new: Invocation, origin: ReleaseKeys, target: ReleaseKeys
) -> Iterator[Problem]:
    assert old.lookup and origin.entry_points and target.entry_points
    entry, before, after = old.lookup.entry, origin.entry_points.schema, target.entry_points.schema
    new_name = new.lookup.entry.name if new.lookup else None
    is_renamed = new.certainty is Certainty.NAMED
    fate = f"is {new_name} in this release" if is_renamed else "we find none in this release"
    fate += f". The most like it is {new_name}" if new_name and not is_renamed else ""
    for program in old.reading.programs:
        known = before.entry_point(program.name)
        if known and known.name == entry.name and not after.entry_point(program.name):
            yield Problem(
                ProblemCode.RENAMED if is_renamed else ProblemCode.REMOVED,
                # A script is the user's to copy, so it may be there still.
                Severity.WARNING if program.name.endswith(".py") else Severity.ERROR,
                program.name,
                f"{program.name} was an entry point of {origin.label}, and {fate}.",
                program.line,
                program.file,
                new_name,
                (SourceLine(entry.path, entry.line, origin.label),),
            )
            return


def _lost_defaults(old: Invocation, now: KeyLookup, origin: ReleaseKeys) -> Iterator[Problem]:
    """Hydra groups and `--config-name` files that the release no longer has."""
    assert old.lookup
    before, after = (
        {(variant.selector, variant.value) for variant in lookup.entry.variants}
        for lookup in (old.lookup, now)
    )
    for setting in old.settings:
        choice = (setting.key, setting.value.removesuffix(".yaml"))
        if now.entry.loader is Loader.HYDRA and choice in before - after:
            yield Problem(
                ProblemCode.REMOVED,
                Severity.WARNING if setting.is_conditional else Severity.ERROR,
                setting.key,
                f"`{setting.text}` names defaults of {origin.label} that are not in this release.",
                setting.line,
                setting.file,
            )


def _without_schema(reading: Reading) -> ConfigCheck:
    keys = Unchecked(UncheckedReason.NO_SCHEMA, tuple(reading.effective()))
    return ConfigCheck(worst_first(_faults_of_form(reading)), unchecked=[keys, *_hidden(reading)])


def _gathered(
    reading: Reading,
    invocations: list[Invocation],
    checks: list[KeyCheck | None],
    problems: list[Problem],
) -> ConfigCheck:
    unchecked = list(_hidden(reading))
    for invocation, check in zip(invocations, checks, strict=True):
        if check:
            problems += [*check.problems, *missing_keys(check)]
            unchecked += [
                Unchecked(reason, tuple(dict.fromkeys(names)), detail)
                for (reason, detail), names in check.unchecked.items()
            ]
        elif names := dict.fromkeys(setting.key for setting in invocation.settings):
            unchecked.append(Unchecked(UncheckedReason.NO_ENTRY_POINT, tuple(names)))
    main = next(filter(None, checks), None)
    if not main and reading.settings:
        problems.append(_unrecognised(reading))
    return ConfigCheck(
        problems=worst_first([*problems, *_faults_of_form(reading)]),
        entry=main.lookup.entry if main else None,
        entry_is_guessed=bool(main and main.invocation.certainty is not Certainty.NAMED),
        keys_checked=len({key for check in checks if check for key in check.checked}),
        unchecked=unchecked,
    )


def _unrecognised(reading: Reading) -> Problem:
    """Without it, a config of another framework would pass as sound."""
    first = reading.settings[0]
    message = (
        f"We know no entry point of this release that takes `{first.key}` and the other keys, "
        "so nothing was checked. Is it a config of this framework?"
    )
    return Problem(
        ProblemCode.UNKNOWN_KEY, Severity.WARNING, first.key, message, first.line, first.file
    )


def _hidden(reading: Reading) -> Iterator[Unchecked]:
    if names := dict.fromkeys(gap.text for gap in reading.gaps if gap.may_hide_settings):
        yield Unchecked(UncheckedReason.HIDDEN_SETTINGS, tuple(names))


def _faults_of_form(reading: Reading) -> Iterator[Problem]:
    """What is wrong in any framework."""
    yield from _never_passed(reading.never_passed)
    for gap in reading.gaps:
        if severity := _MALFORMED.get(gap.kind):
            message = f"`{gap.text}`: {gap.reason}"
            yield Problem(
                ProblemCode.INVALID_VALUE, severity, gap.text, message, gap.line, gap.file
            )


def _never_passed(settings: list[GivenSetting]) -> Iterator[Problem]:
    """One cut can lose a hundred settings, so the last that is listed counts the rest."""
    listed, rest = settings[:_MAX_NEVER_PASSED], settings[_MAX_NEVER_PASSED:]
    for setting in listed:
        others = f", nor {len(rest)} more" if rest and setting is listed[-1] else ""
        message = (
            f"The shell never passes `{setting.key}` to the program{others}. Look for a missing "
            "backslash, a comment or a space after one, or an array that is not used."
        )
        yield Problem(
            ProblemCode.IGNORED, Severity.WARNING, setting.key, message, setting.line, setting.file
        )

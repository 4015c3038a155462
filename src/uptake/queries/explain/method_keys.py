"""Settings that select a method in another release: it is renamed here, or missing."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from uptake.checking.lookup import KeyLookup
from uptake.checking.records import ConfigCheck
from uptake.configs.records import GivenSetting, Reading
from uptake.domain.problems import Problem, ProblemCode, Severity
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import IN_THE_CODE, Status, name_key
from uptake.objective.detected import given_for, is_amount, selecting
from uptake.queries.explain.records import KeyProblem
from uptake.queries.framework.targets import Target, releases
from uptake.queries.implementation.cells import Cell, cell
from uptake.queries.implementation.rows import found_in
from uptake.queries.method.summary import every_method
from uptake.queries.snapshot import Snapshot
from uptake.renames.detector import RenameBasis
from uptake.renames.setting_changes import setting_steps

_NOT_TAKEN = (ProblemCode.UNKNOWN_KEY, ProblemCode.REMOVED, ProblemCode.INVALID_VALUE)


@dataclass(frozen=True)
class MethodKeyFault:
    kind: KeyProblem
    slug: str
    given: GivenSetting
    note: str
    use: str | None = None


@dataclass(frozen=True)
class _ForeignSetting:
    """Another release's setting of a method, and what stands in its place here."""

    slug: str
    setting: Setting
    successor: Setting | None = None
    basis: RenameBasis | None = None
    is_deprecated: bool = False


def usable_cells(snapshot: Snapshot, target: Target) -> dict[str, Cell]:
    """By slug, the methods that are in the target's code, or in the release that stands in."""
    kept: dict[tuple[str, str | None], dict[str, Cell]] = snapshot.store(f"{__name__}.cells")
    if (key := (target.framework.name, target.tag)) not in kept:
        known, release = every_method(snapshot), replace(target, copy=None)
        slugs = (slug for slug in found_in(snapshot, target) if slug in known)
        cells = {slug: cell(snapshot, known[slug], release) for slug in slugs}
        kept[key] = {slug: usable for slug, usable in cells.items() if usable.status in IN_THE_CODE}
    return kept[key]


def method_key_faults(
    snapshot: Snapshot, target: Target, reading: Reading, check: ConfigCheck, on: Container[str]
) -> list[MethodKeyFault]:
    """`on` are the methods that take effect, whatever their keys are called."""
    kept: dict[tuple[str, str | None], list[_ForeignSetting]] = snapshot.store(__name__)
    if (key := (target.framework.name, target.tag)) not in kept:
        kept[key] = list(_foreign_settings(snapshot, target))
    # The nearest release only stands in for a copy, which may well have the method.
    foreign = [] if target.copy else kept[key]
    faults: dict[GivenSetting, MethodKeyFault] = {}
    for other in foreign:
        is_key = other.successor and is_amount(other.setting)
        given = (given_for if is_key else selecting)(reading, other.setting)
        if not isinstance(given, GivenSetting) or _still_serves(other, given, check):
            continue
        if other.slug not in on or other.is_deprecated:
            faults.setdefault(given, _fault(snapshot, target, other, given))
    return list(faults.values())


def _still_serves(foreign: _ForeignSetting, given: GivenSetting, check: ConfigCheck) -> bool:
    """It no longer selects the method, but is as good a setting as any."""
    key = KeyLookup(check.entry).find(given) if check.entry else None
    is_faulty = any(
        problem.key == given.key and problem.code in _NOT_TAKEN for problem in check.problems
    )
    if not key or key.read is False or is_faulty:
        return False
    if foreign.basis is RenameBasis.NEW_VALUE:
        return given.value in (key.default, *(key.choices or ()))
    return foreign.basis is RenameBasis.STAND_IN


def with_faults(problems: list[Problem], faults: list[MethodKeyFault]) -> list[Problem]:
    """The schema says whether a key is taken. These add which method is at stake."""
    problems = list(problems)
    for fault in faults:
        given = fault.given
        at = next((i for i, problem in enumerate(problems) if problem.key == given.key), None)
        if at is None:
            problems += _own_problem(fault)
        elif (problem := problems[at]).code in _NOT_TAKEN:
            problems[at] = replace(
                problem,
                code=ProblemCode.RENAMED if fault.use else problem.code,
                message=f"{problem.message} {fault.note}",
                use=fault.use,
            )
    return problems


def _own_problem(fault: MethodKeyFault) -> Iterator[Problem]:
    """The schema takes the key, so unless it bears the method's name it may serve another."""
    given, where = fault.given, (fault.given.line, fault.given.file)
    if fault.use:
        yield Problem(ProblemCode.RENAMED, Severity.NOTE, given.key, fault.note, *where, fault.use)
    elif name_key(fault.slug) in name_key(given.text):
        is_choice = name_key(fault.slug) in name_key(given.value)
        code = ProblemCode.INVALID_VALUE if is_choice else ProblemCode.IGNORED
        severity = Severity.WARNING if fault.kind == "unavailable" else Severity.NOTE
        yield Problem(code, severity, given.key, fault.note, *where)


def _foreign_settings(snapshot: Snapshot, target: Target) -> Iterator[_ForeignSetting]:
    tags = [release.tag for release in releases(snapshot, target.framework.name)]
    later = set(tags[tags.index(target.tag) + 1 :] if target.tag else ())
    usable, known = usable_cells(snapshot, target), every_method(snapshot)
    for slug, found in found_in(snapshot, target).items():
        states = [found.states[tag] for tag in tags if tag in found.states]
        if slug in known and slug not in usable:
            firsts = (s.settings[0] for s in states if s.status is Status.AVAILABLE and s.settings)
            yield from (_ForeignSetting(slug, setting) for setting in dict.fromkeys(firsts))
        steps = [step for step in setting_steps(states) if step.basis] if slug in usable else []
        # From the nearest rename outwards, so that a chain of them ends at this release's key.
        forth = [(step.old, step.new, step) for step in steps[::-1] if step.release not in later]
        back = [(step.new, step.old, step) for step in steps if step.release in later]
        for chain in (forth, back):
            ends: dict[str, Setting] = {}
            for foreign, nearer, step in chain:
                if foreign and nearer:
                    ends[foreign.key] = end = ends.get(nearer.key, nearer)
                    is_deprecated = step.basis is RenameBasis.DEPRECATED and chain is forth
                    yield _ForeignSetting(slug, foreign, end, step.basis, is_deprecated)


def _fault(
    snapshot: Snapshot, target: Target, foreign: _ForeignSetting, given: GivenSetting
) -> MethodKeyFault:
    method = every_method(snapshot)[foreign.slug]
    if new := foreign.successor:
        start, found, end = new.text.rpartition(new.value)
        keeps_value = found and is_amount(new) and is_amount(foreign.setting) and given.is_known
        use = start + given.value + end if keeps_value else new.text
        note = f"For {method.name}, {target.label} has `{use}`."
        kind: KeyProblem = "deprecated" if foreign.is_deprecated else "renamed"
        return MethodKeyFault(kind, method.slug, given, note, use)
    here = cell(snapshot, method, target)
    if here.status is Status.UNKNOWN:
        note = f"We cannot say whether {target.label} has {method.name}. {here.note}"
        return MethodKeyFault("unconfirmed", method.slug, given, note)
    note = f"{method.name} is not in {target.label}. {here.note}"
    return MethodKeyFault("unavailable", method.slug, given, note)

"""The advisories that apply to one run, and what a move does to them."""

from functools import partial

from pydantic import JsonValue

from uptake.advisories.bearing import RunFacts, applies, conditions_of
from uptake.advisories.key_names import typed_keys
from uptake.advisories.standing import NOT_LOOKED, looked_at
from uptake.catalog.profiles.values import UNKNOWN, KeyValue, KeyValues, Unknown, scalar
from uptake.configs.records import GivenSetting, IncludeKind, ProgramKind
from uptake.domain.advisories import Advisory, AdvisoryKind, CodeArea, Effect
from uptake.domain.objective import FACETS, RULE_FACETS, in_rule_facets
from uptake.domain.problems import ProblemCode, Severity
from uptake.objective.binding import plain_key
from uptake.queries.advisory.listing import is_affected, listed
from uptake.queries.advisory.rows import advisories_of, coverage_of, issues_of
from uptake.queries.base import Place
from uptake.queries.explain.records import ConfigProblem, RunAdvisory
from uptake.queries.explain.run import ConfigRun


def known_issues(run: ConfigRun) -> list[RunAdvisory]:
    """Those that certainly apply come first, then the newest."""
    issues = reversed(issues_of(run.snapshot, run.target.framework.name))
    return _applying(run, [issue for issue in issues if is_affected(issue, run.target)])


def issues_looked_at(run: ConfigRun) -> str:
    coverage = coverage_of(run.snapshot, run.target.framework.name)
    return looked_at(coverage) if coverage else f"{NOT_LOOKED}."


def changed_results(before: ConfigRun, after: ConfigRun) -> list[RunAdvisory]:
    """The deliberate changes that one of the two releases has and the other lacks."""
    between = [
        advisory
        for advisory in advisories_of(before.snapshot, before.target.framework.name)
        if advisory.kind is AdvisoryKind.CHANGE
        and is_affected(advisory, before.target) != is_affected(advisory, after.target)
    ]
    # A key that only one release has, or whose default changed, shows in only one of the runs.
    found = [*_applying(before, between), *_applying(after, between)]
    surest = {
        change.commit: change for change in sorted(found, key=lambda change: change.is_certain)
    }
    return sorted(surest.values(), key=_rank)


def as_problem(issue: RunAdvisory) -> ConfigProblem:
    """Never an error: we know of no run that is refused for one."""
    opening = "Known issue" if issue.is_certain else "Known issue that may apply"
    crash = " (crash)" * (issue.effect is Effect.CRASH)
    said = (
        f"{issue.summary.rstrip('.')}.",
        None if issue.is_certain else issue.condition,
        issue.releases,
    )
    place = Place(
        repository=issue.repository,
        commit=issue.commit,
        path=issue.commit[:9],
        line=None,
        reason=f"{issue.basis.words}.",
        url=issue.url,
    )
    return ConfigProblem(
        code=ProblemCode.KNOWN_ISSUE,
        severity=Severity.WARNING if issue.is_certain else Severity.NOTE,
        key=issue.key,
        line=issue.line,
        file=issue.file,
        message=f"{opening}{crash}: {' '.join(filter(None, said))}",
        use=None,
        evidence=[place],
    )


def _applying(run: ConfigRun, advisories: list[Advisory]) -> list[RunAdvisory]:
    typed = {plain_key(key): setting for key, setting in run.reading.effective().items()}
    profiled: dict[str, KeyValue | Unknown] = {}
    if run.rulebook and run.bound:
        # The profile follows a key through its renames, and knows what its default is taken from.
        keys = typed_keys(run.rulebook.anchored.profile)
        for name, value in run.bound.evaluation.check_values.items():
            for spelling in (name, plain_key(keys.get(name, name))):
                profiled[spelling] = value
                if setting := run.bound.settings.get(name):
                    typed[spelling] = setting
    facts, found = _facts(run, typed, profiled), []
    for advisory in advisories:
        if (verdict := applies(advisory, facts)) is not False:
            cause = _cause(run, advisory, typed)
            found.append(
                RunAdvisory(
                    **vars(listed(run.snapshot, advisory)),
                    is_certain=bool(verdict),
                    key=cause.key if cause else "",
                    line=(cause.line or None) if cause else None,
                    file=cause.file if cause else run.reading.file,
                )
            )
    return sorted(found, key=_rank)


def _rank(advisory: RunAdvisory) -> tuple[bool, ...]:
    """What the user's methods and settings lead to comes before faults of one model or engine.

    A crash would be noticed, so it comes after what would not.
    """
    return (
        not advisory.is_certain,
        advisory.basis == "detected",
        not advisory.methods,
        advisory.effect is Effect.CRASH,
        advisory.area is CodeArea.OTHER,
        not advisory.key,
        not advisory.start_is_known,
    )


def _facts(run: ConfigRun, typed: dict[str, GivenSetting], profiled: KeyValues) -> RunFacts:
    programs = [
        program.name for program in run.reading.programs if program.kind is not ProgramKind.FUNCTION
    ]
    if run.bound:
        programs.append(run.bound.evaluation.rules.entry.entry)
    elif entry := run.check.entry:
        programs += (entry.name, *entry.aliases)
    return RunFacts(
        methods={slug: not use.doubt for slug, use in run.methods.items()},
        programs=programs,
        is_rl=bool(run.bound) if run.rulebook else None,
        value=partial(_value, run, typed, profiled),
        is_typed=lambda name: plain_key(name) in typed,
    )


def _value(
    run: ConfigRun, typed: dict[str, GivenSetting], profiled: KeyValues, name: str
) -> KeyValue | Unknown:
    """A key that the release lacks is not set."""
    if name in FACETS or name in RULE_FACETS:
        return (run.objective | in_rule_facets(run.objective)).get(name, UNKNOWN)
    if plain_key(name) in profiled:
        return profiled[plain_key(name)]
    if setting := typed.get(plain_key(name)):
        is_known = setting.is_known and not setting.is_conditional
        return scalar(setting.value or "true") if is_known else UNKNOWN
    unopened = (
        include
        for include in run.reading.includes
        if include.kind is not IncludeKind.SCRIPT and not include.path
    )
    if not (entry := run.check.entry) or (run.bound.unopened if run.bound else any(unopened)):
        return UNKNOWN
    if key := entry.key(name) or entry.key(plain_key(name)) or entry.key(f"--{name}"):
        return _plain(key.default) if key.default_is_known else UNKNOWN
    # Without the profile, the key may be there under another name.
    return None if run.bound else UNKNOWN


def _plain(default: JsonValue) -> KeyValue:
    return (
        tuple(map(scalar, map(str, default))) if isinstance(default, list) else scalar(str(default))
    )


def _cause(
    run: ConfigRun, advisory: Advisory, typed: dict[str, GivenSetting]
) -> GivenSetting | None:
    """A setting of the user's that brings the run to the advisory's code."""
    names = (name for conditions in conditions_of(advisory) for name in conditions)
    causes = [typed.get(plain_key(name)) for name in names]
    uses = (run.methods[slug] for slug in advisory.methods if slug in run.methods)
    causes += (cause for use in uses for cause in use.causes if isinstance(cause, GivenSetting))
    return next(filter(None, causes), None)

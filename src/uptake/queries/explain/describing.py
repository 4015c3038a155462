"""Turn a run into the records of the answer."""

from collections.abc import Iterable, Iterator

from uptake.configs.records import GivenSetting, Program, ProgramKind
from uptake.domain.frameworks import permalink
from uptake.domain.objective import FACETS, AnswerBasis, unknown_facets
from uptake.domain.problems import Problem, ProblemCode, Severity, SourceLine
from uptake.objective.binding import matching
from uptake.objective.causes import shown_keys
from uptake.queries.base import Place
from uptake.queries.explain.issues import as_problem, issues_looked_at, known_issues
from uptake.queries.explain.records import (
    Assessment,
    ConfigProblem,
    DecidedFacet,
    KeyNotice,
    KeyProblem,
    MethodInUse,
    NotChecked,
    Written,
)
from uptake.queries.explain.run import ConfigRun
from uptake.queries.framework.profiles import place_of
from uptake.queries.framework.targets import Target, releases
from uptake.queries.implementation.fixes import Fix
from uptake.queries.implementation.support import Support, supports
from uptake.queries.method.check import Named
from uptake.queries.method.summary import MethodSummary, every_method
from uptake.queries.objective.facets import facet_rows
from uptake.queries.option.schemas import commit_of
from uptake.queries.snapshot import Snapshot

MAX_SHOWN = 300
_PROGRAM_KEYS = {ProgramKind.TRAINER: "trainer", ProgramKind.CONFIG_CLASS: "trainer"}
_PROGRAM_KEYS |= {ProgramKind.FUNCTION: "function"}
_KEY_PROBLEMS: dict[ProblemCode, KeyProblem] = {
    ProblemCode.RENAMED: "renamed",
    ProblemCode.REMOVED: "unavailable",
    ProblemCode.IGNORED: "ignored",
    ProblemCode.NEEDS: "ignored",
}


def assessment(run: ConfigRun) -> Assessment:
    bound, entry = run.bound, run.check.entry
    unknown = unknown_facets(run.objective) if bound else []
    issues = known_issues(run)
    problems = [*(_problem(run, problem) for problem in run.problems), *map(as_problem, issues)]
    return Assessment(
        objective=run.objective,
        facets=list(_facets(run)),
        unknown_facets=[FACETS[facet].title for facet in unknown],
        basis=AnswerBasis.MODEL_READ if bound else AnswerBasis.DETECTED,
        entry=bound.evaluation.rules.entry.entry if bound else entry.name if entry else None,
        caveats=list(_caveats(run)),
        problems=sorted(problems, key=lambda problem: list(Severity).index(problem.severity)),
        known_issues=issues,
        issues_looked_at=issues_looked_at(run),
        checked=run.check.summary,
        not_checked=[
            NotChecked(reason=part.sentence, names=[name[:MAX_SHOWN] for name in part.names])
            for part in run.check.unchecked
        ],
    )


def standing(
    snapshot: Snapshot, target: Target, slugs: Iterable[str]
) -> list[tuple[MethodSummary, Support]]:
    known = every_method(snapshot)
    methods = [known[slug] for slug in slugs if slug in known]
    found = supports(snapshot, methods, [target])
    return [(method, found[method.slug][0]) for method in methods]


def lacking_fixes(support: Support) -> list[Fix]:
    """The default branch has them all."""
    return support.fixes if support.release else []


def in_use(run: ConfigRun, slugs: Iterable[str]) -> Iterator[MethodInUse]:
    for method, support in standing(run.snapshot, run.target, slugs):
        use = run.methods[method.slug]
        citation = run.rulebook.cite(use.rule) if run.rulebook and use.rule else None
        yield MethodInUse(
            **vars(Named.of(method)),
            part_of=method.part_of,
            status=support.status,
            tier=support.tier,
            turned_on_by=list(map(written, use.causes)),
            doubt=use.doubt,
            settings=support.settings,
            setting_changes=[
                change
                for change in support.setting_changes
                if change.kind in ("renamed", "default_changed")
            ],
            fixes=lacking_fixes(support),
            lowest_release_with_all_fixes=support.lowest_release_with_all_fixes,
            evidence=place_of(run.target, citation, "Computes it.") or support.evidence[:1],
            basis=AnswerBasis.MODEL_READ if use.rule else AnswerBasis.DETECTED,
        )


def key_notices(run: ConfigRun) -> Iterator[KeyNotice]:
    settings = {setting.key: setting for setting in run.reading.settings}
    faults = {fault.given.key: fault for fault in run.key_faults}
    for problem in {problem.key: problem for problem in reversed(run.problems)}.values():
        fault, kind = faults.get(problem.key), _KEY_PROBLEMS.get(problem.code)
        if problem.key in settings and (kind := fault.kind if fault else kind):
            yield KeyNotice(
                **vars(written(settings[problem.key])),
                problem=kind,
                method=fault.slug if fault else None,
                name=every_method(run.snapshot)[fault.slug].name if fault else None,
                note=problem.message,
                use=fault.use if fault else problem.use,
                evidence=_problem(run, problem).evidence,
            )


def written(given: GivenSetting | Program) -> Written:
    if isinstance(given, Program):
        key, name = _PROGRAM_KEYS.get(given.kind, "entrypoint"), given.name[:MAX_SHOWN]
        return Written(key=key, value=name, text=name, line=given.line or None, file=given.file)
    value = given.value[:MAX_SHOWN] or ("true" if given.key.startswith("--") else "")
    text = given.text[: len(given.key) + MAX_SHOWN]
    return Written(key=given.key, value=value, text=text, line=given.line or None, file=given.file)


def _facets(run: ConfigRun) -> Iterator[DecidedFacet]:
    if not (run.rulebook and (bound := run.bound)):
        return
    for row in facet_rows(run.target, run.rulebook, bound.evaluation):
        if row.facet in run.objective:
            typed = map(bound.settings.get, shown_keys(bound.evaluation, row.facet))
            settings = dict.fromkeys(filter(None, typed))
            yield DecidedFacet(**vars(row), decided_by=list(map(written, settings)))


def _caveats(run: ConfigRun) -> Iterator[str]:
    label, bound = run.target.label, run.bound
    if not bound:
        uncovered = f"the profile of {label} does not cover what this runs"
        cause = uncovered if run.rulebook else f"no profile holds for {label}"
        yield f"We cannot say what it computes, since {cause}."
        if run.lacked_mode:
            yield f"If it is meant to train with RL, it lacks `{run.lacked_mode}`."
        return
    if bound.is_assumed:
        program, entry = run.reading.programs[0].name[:MAX_SHOWN], bound.evaluation.rules.entry
        yield f"We have not read `{program}`, and take it to compute what `{entry.entry}` does."
    # The profile's defaults are the values of its base files.
    hidden = [gap.text for gap in run.reading.gaps if gap.may_hide_settings]
    hidden = [text for text in hidden if not matching([text], bound.evaluation.rules.entry.base)]
    if bound.unopened:
        yield f"`{bound.unopened[0][:MAX_SHOWN]}` was not read, so no default is relied on."
    elif hidden:
        yield f"`{hidden[0][:MAX_SHOWN]}` was not read, and may overrule what is shown."
    if len(run.objective) < len(bound.evaluation.objective):
        yield "A facet that depends on a branch of the script is left out."


def _problem(run: ConfigRun, problem: Problem) -> ConfigProblem:
    places = [_place(run, line) for line in problem.evidence]
    return ConfigProblem(
        code=problem.code,
        severity=problem.severity,
        key=problem.key,
        line=problem.line or None,
        file=problem.file,
        message=problem.message,
        use=problem.use,
        evidence=places,
    )


def _place(run: ConfigRun, source: SourceLine) -> Place:
    name = run.target.framework.name
    commits = {release.tag: release.commit for release in releases(run.snapshot, name)}
    if run.rulebook:
        commits |= {run.rulebook.read_in.name: run.rulebook.read_in.commit}
    commit = (commits.get(source.release) if source.release else commit_of(run.target)) or ""
    return Place(
        repository=name,
        commit=commit,
        path=source.path,
        line=source.line,
        reason=f"In {source.release or run.target.label}.",
        url=permalink(name, commit, source.path, source.line) if commit else "",
    )

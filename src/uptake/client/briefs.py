"""Answers cut down for a coding agent, whose context is dear. Each keeps its basis and date."""

from collections.abc import Sequence
from typing import Any

from uptake.queries.advisory.listing import ListedAdvisory
from uptake.queries.explain.records import Assessment, Explanation
from uptake.queries.framework.compare import Comparison, Side
from uptake.queries.implementation.support import Support
from uptake.queries.method.check import Check
from uptake.queries.option.listing import KeyListing

Brief = dict[str, Any]
MAX_ITEMS = 20
MAX_MATCHES = 5


def check_brief(answer: Check) -> Brief:
    """Of many frameworks, only the status and the selecting settings."""
    is_single = len(answer.matches) == 1 and len(answer.matches[0].frameworks) == 1
    matches = [
        _filled(
            method=match.method,
            name=match.name,
            arxiv_id=match.arxiv_id,
            out_of_scope=match.out_of_scope,
            frameworks=[
                _support(support, is_single) for support in match.frameworks if match.method
            ],
        )
        for match in answer.matches[:MAX_MATCHES]
    ]
    near = [named.method for named in answer.suggestions]
    return _filled(
        outcome=answer.outcome,
        matches=matches,
        did_you_mean=near,
        assumed=answer.assumed,
        note=answer.framework and "That is a framework. Pass it as `framework`, with a method.",
    )


def explain_brief(answer: Explanation) -> Brief:
    brief = _side(answer.source) | _assessment(answer)
    methods = (*answer.methods, *answer.on_by_default)
    brief |= _filled(
        methods=[method.name + " (not certain)" * bool(method.doubt) for method in methods]
    )
    if move := answer.to:
        brief["to"] = _side(move.target) | _assessment(move)
        brief["to"] |= _filled(
            config=move.config,
            differences={difference.facet: difference.note for difference in move.differences},
            lost={method.method: method.note for method in (*move.lost, *move.undecided)},
        )
    return brief


def options_brief(listing: KeyListing) -> Brief:
    keys = [
        "; ".join(["+" * key.needs_plus + key.key, f"default {key.default_text}", *key.remarks])
        for key in listing.options
    ]
    return _filled(
        framework=listing.label,
        as_of=listing.as_of,
        basis="detected" if listing.is_read else "Its keys have not been read.",
        assumed=listing.assumed,
        options=_some(keys),
        former_keys=_some([f"{key.key}: {key.summary}" for key in listing.former_keys]),
    )


def compare_brief(comparison: Comparison) -> Brief:
    keys = comparison.keys
    changes = {
        title: _some([f"{change.key}: {change.summary}" for change in group])
        for title, group in (keys.groups.items() if keys else ())
    }
    return _filled(
        before=_side(comparison.before),
        after=_side(comparison.after),
        gained={line.method: line.after.basis for line in comparison.gained},
        lost={line.method: line.after.basis for line in comparison.lost},
        unknown=[line.method for line in comparison.undecided],
        known_issues_gained=_some([issue.summary for issue in comparison.issues_gained]),
        known_issues_cured=len(comparison.issues_cured),
        keys=_filled(basis=keys and "detected", not_compared=keys and keys.not_compared, **changes),
    )


def advisories_brief(advisories: Sequence[ListedAdvisory]) -> Brief:
    briefs = [
        _filled(
            framework=advisory.framework,
            summary=advisory.summary,
            effect=advisory.effect,
            condition=advisory.condition,
            releases=advisory.releases,
            basis=advisory.basis,
            date=advisory.date,
            url=advisory.url,
        )
        for advisory in advisories
    ]
    if not briefs:
        return {"advisories": [], "note": "None is listed. `check` says which commits were read."}
    return {"advisories": _some(briefs)}


def _support(support: Support, is_single: bool) -> Brief:
    brief = _filled(
        framework=support.copy_label or f"{support.short_name} {support.release or ''}".strip(),
        status=support.status,
        in_part=support.is_partial,
        how=support.how,
        basis=support.basis,
        as_of=support.as_of,
    )
    if not is_single:
        return brief | _filled(settings=[setting.text for setting in support.settings[:3]])
    issues = support.issue_status
    return brief | _filled(
        note=support.note,
        enable=support.enable and support.enable.text,
        cautions=support.cautions,
        issue_status=issues and issues.line,
        known_issues=_some([issue.summary for issue in issues.own] if issues else []),
        open_issues=_some([report.url for report in support.open_issues]),
    )


def _assessment(assessed: Assessment) -> Brief:
    problems = [
        _filled(**problem.model_dump(include={"severity", "code", "key", "line", "message", "use"}))
        for problem in assessed.problems
    ]
    return {"problems": _some(problems)} | _filled(
        objective=assessed.objective,
        basis=assessed.basis,
        caveats=assessed.caveats,
        checked=assessed.checked,
        not_checked=[f"{len(part.names)}: {part.reason}" for part in assessed.not_checked],
    )


def _side(side: Side) -> Brief:
    return _filled(framework=side.label, as_of=side.as_of or "not read", assumed=side.assumed)


def _some(items: list[Any]) -> list[Any]:
    left = len(items) - MAX_ITEMS
    return [*items[:MAX_ITEMS], f"And {left} more. Ask more narrowly."] if left > 0 else items


def _filled(**fields: Any) -> Brief:
    return {name: value for name, value in fields.items() if value}

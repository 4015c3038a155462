"""The checks of a profile that a config fails: a key without its switch, or against another."""

from collections.abc import Iterator
from difflib import get_close_matches

from uptake.catalog.profiles.format import KeyConstraint
from uptake.catalog.profiles.values import UNKNOWN
from uptake.configs.records import Reading
from uptake.domain.problems import Problem, ProblemCode, Severity, SourceLine
from uptake.objective.binding import BoundConfig, matching
from uptake.objective.blocks import write_block
from uptake.objective.edits import satisfying
from uptake.objective.rulebook import Rulebook


def failed_checks(rulebook: Rulebook, bound: BoundConfig, reading: Reading) -> Iterator[Problem]:
    rules = bound.evaluation.rules
    for check in bound.evaluation.failed_checks:
        typed = (bound.settings.get(name) for name in (check.key, *check.when))
        setting, severity = next(filter(None, typed), None), Severity(check.severity)
        # A saved config and the framework's own base file hold keys that nobody chose.
        is_unchosen = reading.is_saved or (setting and matching([setting.file], rules.entry.base))
        if is_unchosen and severity is not Severity.ERROR:
            continue
        citation, message = rulebook.cite(check), check.message
        choices = _choices(check)
        message += f" It takes one of {', '.join(choices)}." if choices else ""
        near = get_close_matches(setting.value[:100].lower(), choices, 1, 0.75) if setting else []
        true_of = citation and citation.true_of
        if true_of:
            message += f" True of {true_of.label}; this code has changed since."
        is_certain = all(check in branch.failed_checks for branch in bound.branches)
        # What a file leaves at its default, the command line that loads it may still set.
        is_certain &= bool(setting or reading.programs)
        if severity is Severity.ERROR and (true_of or bound.is_assumed or not is_certain):
            severity = Severity.WARNING
        place = citation and SourceLine(*citation.code[1:], true_of.name if true_of else "")
        yield Problem(
            ProblemCode(check.code),
            severity,
            setting.key if setting else rules.keys[check.key].key,
            message,
            setting.line if setting else None,
            setting.file if setting else reading.file,
            near[0] if near else _remedy(bound, check),
            (place,) if place else (),
        )


def _choices(check: KeyConstraint) -> list[str]:
    condition = check.when.get(check.key) if check.code == "invalid_value" else None
    return [value for value in (condition.none_of if condition else ()) if isinstance(value, str)]


def _remedy(bound: BoundConfig, check: KeyConstraint) -> str | None:
    rules = bound.evaluation.rules
    draft = {name: value for name, value in bound.evaluation.typed.items() if value is not UNKNOWN}
    mended = satisfying(rules, draft, check.needs) or {}
    added = {name: value for name, value in mended.items() if draft.get(name) != value}
    return " ".join(line.text for line in write_block(rules, added).lines) or None

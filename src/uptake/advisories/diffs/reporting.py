"""Leave out the statements that only report or refuse, and those that only feed them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from uptake.advisories.diffs.statements import IDENTIFIER, FlatStatement

_REPORTS = re.compile(
    r"(?:import|from|raise|assert|del|pass|global|nonlocal)\b|(?:try|else|finally):"
    r"|[\w.]*(?:print\w*|logg(?:er|ing)\.\w+|\blog|log_(?!p|soft)\w+|warn\w*|wandb\.\w+"
    r"|set_postfix|empty_cache|collect|append_to_dict|stats?|scalar|denominator)\("
    r"|[\w.]*(?:metric|(?<![a-z])stats?(?![a-z])|log_dict|logs\b|timer|timing|reported)\w*"
    r"(?:[\[.]|(?:: [^=]+)? [+|]?= )"
)
_REPORTING_FUNCTION = re.compile(
    r"metric|^_*(?:log(?!_?p|_?s|it)|print|save|dump|plot|report|eval|prediction|validat|check|assert|warn"
    r"|repr|str_|profil)|_(?:stats|logs?|logging)$"
)
_ASSIGNED = re.compile(r"(\w+(?:, \w+)*)(?:: [^=]+)? [-+*/|]?= |(\w+)\.(?:append|extend|update)\(")


class _Flow(NamedTuple):
    """The names that a statement has, and those that it assigns to."""

    names: frozenset[str]
    targets: tuple[str, ...]
    reports: bool


def working_statements(statements: Sequence[FlatStatement]) -> list[FlatStatement]:
    """Walks backwards, so that it knows by then what each variable and heading is for."""
    kept: list[FlatStatement] = []
    needed: set[str] = set()
    reported: set[str] = set()
    guarding: set[str] = set()
    for statement in reversed(statements):
        scope, guards, text = statement
        if scope and is_for_reports(scope[-1]):
            continue
        names, targets, reports = _flow(text)
        if (
            reports
            or (needed.isdisjoint(targets) and not reported.isdisjoint(targets))
            or (guards and guards[-1] is text and text not in guarding)
        ):
            reported |= names
        else:
            needed |= names
            guarding.update(guards)
            kept.append(statement)
    return kept[::-1]


@lru_cache(1 << 12)
def is_for_reports(function: str) -> bool:
    return bool(_REPORTING_FUNCTION.search(function))


@lru_cache(1 << 15)
def _flow(text: str) -> _Flow:
    assigned = _ASSIGNED.match(text)
    targets = (assigned[1] or assigned[2]).split(", ") if assigned else []
    return _Flow(frozenset(IDENTIFIER.findall(text)), tuple(targets), bool(_REPORTS.match(text)))

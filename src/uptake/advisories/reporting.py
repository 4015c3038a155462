"""Leave out the statements that only report or refuse, and those that only feed them."""

import re
from collections.abc import Sequence

from uptake.advisories.statements import IDENTIFIER, Statement

_REPORTS = re.compile(
    r"(?:import|from|raise|assert|del|pass|global|nonlocal)\b|(?:try|else|finally):"
    r"|[\w.]*(?:print\w*|logg(?:er|ing)\.\w+|\blog|log_(?!p|soft)\w+|warn\w*|wandb\.\w+"
    r"|set_postfix|empty_cache|collect|append_to_dict|stats?|scalar|denominator)\("
    r"|[\w.]*(?:metric|(?<![a-z])stats?(?![a-z])|log_dict|logs\b|timer|timing|reported)\w*"
    r"(?:[\[.]|(?:: [^=]+)? [+|]?= )"
)
_REPORTING_FUNCTION = re.compile(
    r"metric|^_*(?:log(?!_?p|_?s|it)|print|save|dump|plot|report|eval|validat|check|assert|warn"
    r"|repr|str_|profil)|_(?:stats|logs?|logging)$"
)
_ASSIGNED = re.compile(r"(\w+(?:, \w+)*)(?:: [^=]+)? [-+*/|]?= |(\w+)\.(?:append|extend|update)\(")


def working_statements(statements: Sequence[Statement]) -> list[Statement]:
    """Walks backwards, so that it knows by then what each variable and heading is for."""
    kept: list[Statement] = []
    needed: set[str] = set()
    reported: set[str] = set()
    guarding: set[str] = set()
    for statement in reversed(statements):
        text = statement.text
        if any(map(_REPORTING_FUNCTION.search, statement.scope[-1:])):
            continue
        names = IDENTIFIER.findall(text)
        assigned = _ASSIGNED.match(text)
        targets = (assigned[1] or assigned[2]).split(", ") if assigned else []
        feeds_reports = needed.isdisjoint(targets) and not reported.isdisjoint(targets)
        guards_nothing = statement.guards[-1:] == (text,) and text not in guarding
        if feeds_reports or guards_nothing or _REPORTS.match(text):
            reported.update(names)
        else:
            needed.update(names)
            guarding.update(statement.guards)
            kept.append(statement)
    return kept[::-1]

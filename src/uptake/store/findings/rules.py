"""Save the contribution rules that were found."""

from collections.abc import Iterable

from sqlalchemy import Connection

from uptake.domain.rules import ContributionRules
from uptake.store.rows import as_row, replace_all
from uptake.store.tables.rules import ContributionRulesRow


def save_rules(connection: Connection, rules: Iterable[ContributionRules]) -> None:
    replace_all(connection, ContributionRulesRow, map(as_row, rules))

"""Save and load what the profiles say of each tree."""

from collections.abc import Iterable
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, select

from uptake.domain.offers import ChangedRule, ProfiledOffer, TreeOffers
from uptake.store.rows import as_row, insert_all
from uptake.store.tables.offers import TreeOffersRow


def save_offers(connection: Connection, trees: Iterable[TreeOffers]) -> None:
    """They are large and seldom change, so only those with other inputs are written."""
    wanted = {(tree.framework, tree.release, tree.inputs): tree for tree in trees}
    query = select(TreeOffersRow.framework, TreeOffersRow.release, TreeOffersRow.inputs)
    for framework, release, inputs in connection.execute(query).all():
        if not wanted.pop((framework, release, inputs), None):
            connection.execute(
                delete(TreeOffersRow).filter_by(framework=framework, release=release)
            )
    insert_all(connection, TreeOffersRow, map(as_row, wanted.values()))


def load_offers_of(
    connection: Connection, release: str, framework: str | None
) -> dict[str, dict[str, ProfiledOffer]]:
    """By framework and slug."""
    query = select(TreeOffersRow.framework, TreeOffersRow.offers).filter_by(release=release)
    rows = connection.execute(query.filter_by(framework=framework) if framework else query)
    return {name: _offers().validate_python(offers) for name, offers in rows}


def load_changed_rules(connection: Connection) -> dict[str, list[ChangedRule]]:
    query = select(TreeOffersRow.framework, TreeOffersRow.changed_rules).filter_by(release="")
    rules = TypeAdapter(list[ChangedRule])
    return {name: rules.validate_python(changed) for name, changed in connection.execute(query)}


@cache
def _offers() -> TypeAdapter[dict[str, ProfiledOffer]]:
    return TypeAdapter(dict[str, ProfiledOffer])

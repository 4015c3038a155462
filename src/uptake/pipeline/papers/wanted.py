"""The papers that are stored whatever they are about."""

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog, load_catalog
from uptake.domain.arxiv_ids import cited_ids
from uptake.pipeline.instance import Instance
from uptake.pipeline.tracked import tracked_in
from uptake.store.facts.code import cited_in_code, messages_with_links
from uptake.store.facts.pulls import cited_in_pulls


def wanted_papers(instance: Instance) -> set[str]:
    """Those that the catalog or a tracked framework refers to."""
    with instance.engine.connect() as connection:
        return wanted_in(connection, load_catalog(instance.settings.operator_catalog))


def wanted_in(connection: Connection, catalog: Catalog) -> set[str]:
    names = [
        name for framework in tracked_in(connection, catalog) for name in framework.repositories
    ]
    in_messages = cited_ids("\n".join(messages_with_links(connection, names)))
    in_git = cited_in_code(connection, names) | cited_in_pulls(connection, names)
    return catalog.arxiv_ids | in_git | set(in_messages)

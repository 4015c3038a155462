"""Save and load patches."""

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, select

from uptake.domain.patches import Edit, Patch, PatchFacts, Shipment
from uptake.store.rows import insert_all, upsert
from uptake.store.tables.advisories import PatchRow, PatchStateRow


def patch_contents(connection: Connection) -> dict[str, str]:
    """By repository, what its patches were read from."""
    query = select(PatchStateRow.repository, PatchStateRow.content)
    rows = connection.execute(query.order_by(PatchStateRow.repository))
    return {row.repository: row.content for row in rows}


def save_patches(
    connection: Connection, repository: str, facts: PatchFacts, reader_version: int, content: str
) -> None:
    shipments = [
        [shipment.tag, shipment.commit, shipment.reach, sorted(shipment.picks)]
        for shipment in facts.shipments
    ]
    state = {"reader_version": reader_version, "head": facts.head, "content": content}
    # First, so that a second writer of this repository waits here.
    upsert(connection, PatchStateRow, [{"repository": repository, "shipments": shipments, **state}])
    connection.execute(delete(PatchRow).filter_by(repository=repository))
    rows = (
        {
            "repository": repository,
            "position": patch.position,
            "edits": [*map(_listed, patch.edits)],
        }
        for patch in facts.patches
    )
    insert_all(connection, PatchRow, rows)


def load_patches(connection: Connection, repository: str, reader_version: int) -> PatchFacts:
    """Empty where they were not read, or by another version of the reader."""
    state = connection.execute(
        select(PatchStateRow.head, PatchStateRow.shipments).filter_by(
            repository=repository, reader_version=reader_version
        )
    ).first()
    if state is None:
        return PatchFacts()
    query = select(PatchRow.position, PatchRow.edits).filter_by(repository=repository)
    rows = connection.execute(query.order_by(PatchRow.position))
    validate = TypeAdapter(list[Edit]).validate_python
    return PatchFacts(
        state.head,
        [Patch(position, validate(edits)) for position, edits in rows],
        [Shipment(tag, sha, reach, frozenset(picks)) for tag, sha, reach, picks in state.shipments],
    )


def delete_patches(connection: Connection, repository: str) -> None:
    for model in (PatchStateRow, PatchRow):
        connection.execute(delete(model).filter_by(repository=repository))


def _listed(edit: Edit) -> dict[str, object]:
    # As text, because not every reader of JSON keeps a number of hundreds of bits.
    fields = {name: getattr(edit, name) for name in Edit.__slots__}
    return fields | {"flawed_in": str(edit.flawed_in), "mended_in": str(edit.mended_in)}

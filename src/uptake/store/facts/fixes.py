"""Save and load patches."""

from typing import Any

from sqlalchemy import Connection, delete, select

from uptake.domain.fixes import Edit, Patch, PatchFacts, Shipment
from uptake.store.rows import insert_all, upsert
from uptake.store.tables.fixes import PatchRow, PatchStateRow


def patch_contents(connection: Connection) -> dict[str, str]:
    """By repository, what its patches were read from."""
    query = select(PatchStateRow.repository, PatchStateRow.content)
    rows = connection.execute(query.order_by(PatchStateRow.repository))
    return {row.repository: row.content for row in rows}


def save_patches(
    connection: Connection, repository: str, facts: PatchFacts, reader_version: int, content: str
) -> None:
    shipments = [
        [each.tag, each.commit, each.reach, sorted(each.picks)] for each in facts.shipments
    ]
    state = {"reader_version": reader_version, "head": facts.head, "content": content}
    # First, so that a second writer of this repository waits here.
    upsert(connection, PatchStateRow, [{"repository": repository, "shipments": shipments, **state}])
    connection.execute(delete(PatchRow).filter_by(repository=repository))
    rows = (
        {"repository": repository, "position": each.position, "edits": [*map(_listed, each.edits)]}
        for each in facts.patches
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
    return PatchFacts(
        state.head,
        [Patch(position, [_edit(*each) for each in edits]) for position, edits in rows],
        [Shipment(tag, sha, reach, frozenset(picks)) for tag, sha, reach, picks in state.shipments],
    )


def delete_patches(connection: Connection, repository: str) -> None:
    for model in (PatchStateRow, PatchRow):
        connection.execute(delete(model).filter_by(repository=repository))


def _listed(edit: Edit) -> list[Any]:
    # As text, because not every reader of JSON keeps a number of hundreds of bits.
    *fields, flawed_in, mended_in = (getattr(edit, name) for name in Edit.__slots__)
    return [*fields, f"{flawed_in:x}", f"{mended_in:x}"]


def _edit(path: str, scope: Any, registered: Any, guards: Any, *rest: Any) -> Edit:
    names, new_names, before, after = map(tuple, rest[:4])
    place = tuple(scope), tuple(registered), tuple(map(tuple, guards))
    return Edit(path, *place, names, new_names, before, after, int(rest[4], 16), int(rest[5], 16))

"""Save and load the digests of anchors."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select

from uptake.domain.anchors import AnchoredCode, Fingerprint
from uptake.store.rows import insert_all
from uptake.store.tables.anchors import FingerprintRow


def load_fingerprints(connection: Connection, framework: str) -> dict[str, Fingerprint]:
    """By commit."""
    query = select(FingerprintRow.commit, FingerprintRow.anchors).filter_by(framework=framework)
    return {
        commit: {
            identity: AnchoredCode(*code) if code else None for identity, code in anchors.items()
        }
        for commit, anchors in connection.execute(query.order_by(FingerprintRow.commit))
    }


def replace_fingerprints(
    connection: Connection, framework: str, by_commit: Mapping[str, Fingerprint]
) -> None:
    connection.execute(delete(FingerprintRow).filter_by(framework=framework))
    rows = (
        {"framework": framework, "commit": commit, "anchors": anchors}
        for commit, anchors in by_commit.items()
    )
    insert_all(connection, FingerprintRow, rows)

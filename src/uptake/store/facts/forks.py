"""Save and load what forks share with their upstreams."""

from sqlalchemy import Connection, delete, select

from uptake.domain.forks import ForkHistory
from uptake.store.rows import upsert
from uptake.store.tables.forks import ForkRow


def load_upstreams(connection: Connection) -> dict[str, str]:
    rows = connection.execute(select(ForkRow.framework, ForkRow.upstream))
    return {row.framework: row.upstream for row in rows}


def load_forks(connection: Connection) -> dict[str, ForkHistory]:
    rows = connection.execute(select(ForkRow).order_by(ForkRow.framework))
    return {row.framework: ForkHistory(row.upstream, row.marks) for row in rows}


def save_fork(connection: Connection, framework: str, history: ForkHistory) -> None:
    row = {"framework": framework, "upstream": history.upstream, "marks": history.marks}
    upsert(connection, ForkRow, [row])


def forget_fork(connection: Connection, framework: str) -> None:
    connection.execute(delete(ForkRow).filter_by(framework=framework))

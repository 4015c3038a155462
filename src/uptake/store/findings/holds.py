"""Save and load holds."""

from sqlalchemy import Connection

from uptake.domain.holds import Baseline, HeldFramework, HoldState
from uptake.store.records import load_table
from uptake.store.rows import as_row, replace_all
from uptake.store.tables.operations import BaselineRow, HoldRow


def load_holds(connection: Connection) -> dict[str, HeldFramework]:
    return {hold.framework: hold for hold in load_table(connection, HeldFramework, HoldRow)}


def load_hold_state(connection: Connection) -> HoldState:
    baselines = load_table(connection, Baseline, BaselineRow)
    return HoldState(load_holds(connection), {base.framework: base for base in baselines})


def save_hold_state(connection: Connection, state: HoldState) -> None:
    replace_all(connection, HoldRow, map(as_row, state.holds.values()))
    replace_all(connection, BaselineRow, map(as_row, state.baselines.values()))

"""A figure's rows as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

from uptake.queries.audit.figures import Rated
from uptake.queries.audit.scope import Scope
from uptake.queries.base import Record
from uptake.queries.plain_text import spreadsheet_cell


def as_csv(rows: Sequence[Record], scope: Scope | None = None) -> str:
    """A nested record gives a column per field, as in `included_rate`. A list is JSON.

    Each row ends with the `scope`, so that a file says what it counts wherever it is sent.
    """
    about = dict(_cells(scope.model_dump(mode="json"), "scope_")) if scope else {}
    flat = [dict(_cells(row.model_dump(mode="json"))) for row in rows]
    out = io.StringIO()
    if flat:
        names = sorted(flat[0], key=lambda name: name in Rated.model_fields)
        writer = csv.DictWriter(out, [*names, *about], lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | about for row in flat)
    return out.getvalue()


def _cells(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{name}_")
        else:
            yield prefix + name, spreadsheet_cell(value)

"""Fit the rows of a dump for PostgreSQL, which refuses some text that SQLite stores."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import JSON, Column, MetaData

from uptake.domain.digests import digest_of
from uptake.domain.storable import storable
from uptake.store.backup.format import RowBatch

# An entry of an index holds about 2,700 bytes, for all its columns.
_MAX_KEY_BYTES = 2000
_KEPT_CHARACTERS = 200
_UNSTORABLE_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")


def fitted(schema: MetaData, batches: Iterable[RowBatch]) -> Iterator[RowBatch]:
    """Tables and columns that `schema` lacks pass, for the caller to refuse."""
    rules = {
        (table.name, column.name): _rule_for(column)
        for table in schema.tables.values()
        for column in table.columns
    }
    for batch in batches:
        fits = [rules.get((batch.table, str(name)), storable) for name in batch.columns]
        rows = [
            [
                fit(value) if isinstance(value, str) else value
                for fit, value in zip(fits, row, strict=True)
            ]
            for row in batch.rows
        ]
        yield RowBatch(batch.table, batch.columns, rows)


def _rule_for(column: Column[Any]) -> Callable[[str], str]:
    if isinstance(column.type, JSON):
        return _fitted_json
    return _fitted_key if column.primary_key else storable


def _fitted_key(key: str) -> str:
    clean = storable(key)
    if clean == key and len(key.encode()) <= _MAX_KEY_BYTES:
        return key
    # The digest keeps keys apart that differ only in what is left out.
    return f"{clean[:_KEPT_CHARACTERS]}~{digest_of(key)[:12]}"


def _fitted_json(text: str) -> str:
    """PostgreSQL takes the escapes, but an analysis would copy what they stand for into text."""
    if not _UNSTORABLE_ESCAPE.search(text):
        return text
    try:
        value = json.loads(text)
    except ValueError:
        return text
    clean = _cleaned(value)
    return text if clean == value else json.dumps(clean)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_cleaned(inner) for inner in value]
    return storable(value) if isinstance(value, str) else value

"""Keep off-topic records out of the way, so that one cited later resolves with no network."""

import datetime as dt
import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, select

from uptake.domain.papers import Paper
from uptake.store.rows import batches, upsert
from uptake.store.tables.papers import SetAsideBlockRow

_ColumnBlock = dict[str, list[Any]]
_BLOCKS_IN_MEMORY = 100


def set_aside(connection: Connection, papers: Iterable[Paper]) -> None:
    arriving: dict[str, _ColumnBlock] = defaultdict(dict)
    for paper in papers:
        arriving[_prefix(paper.arxiv_id)][paper.arxiv_id] = _pack(paper)
    for prefixes in batches(sorted(arriving), _BLOCKS_IN_MEMORY):
        blocks = dict(_load_blocks(connection, prefixes))
        rows = []
        for prefix in prefixes:
            block = blocks.get(prefix, {})
            if (merged := block | arriving[prefix]) != block:
                content = json.dumps(merged, sort_keys=True, separators=(",", ":")).encode()
                rows.append({"id_prefix": prefix, "records": zlib.compress(content)})
        upsert(connection, SetAsideBlockRow, rows)


def load_set_aside(connection: Connection, arxiv_ids: Collection[str]) -> list[Paper]:
    wanted = set(arxiv_ids)
    return [
        _unpack(arxiv_id, block[arxiv_id])
        for prefixes in batches(sorted(set(map(_prefix, wanted))), _BLOCKS_IN_MEMORY)
        for _, block in _load_blocks(connection, prefixes)
        for arxiv_id in sorted(wanted & block.keys())
    ]


def _load_blocks(connection: Connection, prefixes: list[str]) -> Iterator[tuple[str, _ColumnBlock]]:
    query = select(SetAsideBlockRow.id_prefix, SetAsideBlockRow.records).where(
        SetAsideBlockRow.id_prefix.in_(prefixes)
    )
    for prefix, records in connection.execute(query).all():
        yield prefix, json.loads(zlib.decompress(records))


def _prefix(arxiv_id: str) -> str:
    return arxiv_id[:-2]


def _pack(paper: Paper) -> list[Any]:
    day, categories = paper.submitted.isoformat(), list(paper.categories)
    gone = [paper.withdrawn_on.isoformat()] if paper.withdrawn_on else []
    return [paper.title, paper.abstract, day, paper.authors, categories, paper.comments, *gone]


def _unpack(arxiv_id: str, fields: list[Any]) -> Paper:
    title, abstract, day, authors, categories, comments, *withdrawn = fields
    submitted = dt.date.fromisoformat(day)
    gone = dt.date.fromisoformat(withdrawn[0]) if withdrawn else None
    return Paper(arxiv_id, title, abstract, submitted, authors, tuple(categories), comments, gone)

"""Whole tables as JSON Lines or CSV, for `uptake export` and the API's dumps."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from uptake.queries.advisory.listing import ListedAdvisory, own_advisories
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.implementation.listing import ListedImplementation, every_implementation
from uptake.queries.instance.starter import own_implementations, starter_paper_ids, starter_use
from uptake.queries.paper.detail import ListedPaper, list_papers
from uptake.queries.plain_text import spreadsheet_cell
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.listing import ListedThread, every_thread

PAPERS_PER_QUERY = 2000


def _own_implementations(snapshot: Snapshot) -> list[ListedImplementation]:
    if starter_use(snapshot) is None:
        found = every_implementation(snapshot)
    else:
        found = [ListedImplementation(**record) for record in own_implementations(snapshot)]
        found.sort(key=lambda listed: (listed.method, listed.framework))
    return [listed for listed in found if not listed.is_combination]


def _every_paper(snapshot: Snapshot) -> Iterator[ListedPaper]:
    cursor, not_ours = None, starter_paper_ids(snapshot)
    while True:
        page = list_papers(snapshot, limit=PAPERS_PER_QUERY, cursor=cursor)
        yield from (each for each in page.items if each.arxiv_id not in not_ours)
        if not (cursor := page.next_cursor):
            return


EXPORTS: dict[str, tuple[type[Record], Callable[[Snapshot], Iterable[Record]]]] = {
    "implementations": (ListedImplementation, _own_implementations),
    "papers": (ListedPaper, _every_paper),
    "advisories": (ListedAdvisory, own_advisories),
    "threads": (ListedThread, every_thread),
}


def write_export(snapshot: Snapshot, name: str, out: TextIO, *, as_csv: bool) -> None:
    if name not in EXPORTS:
        raise NotFoundError(f"There is no export {name}. Choose: {', '.join(EXPORTS)}.", EXPORTS)
    model, load = EXPORTS[name]
    rows = (record.model_dump(mode="json") for record in load(snapshot))
    if as_csv:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(model.model_fields)
        writer.writerows(map(spreadsheet_cell, row.values()) for row in rows)
    else:
        out.writelines(f"{json.dumps(row)}\n" for row in rows)

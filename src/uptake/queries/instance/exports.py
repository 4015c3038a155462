"""Whole tables as JSON Lines or CSV, for `uptake export` and the API's dumps."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from uptake.queries.advisory.listing import ListedAdvisory, every_advisory
from uptake.queries.base import Record
from uptake.queries.errors import NotFoundError
from uptake.queries.framework.targets import frameworks
from uptake.queries.implementation.listing import ListedImplementation, every_implementation
from uptake.queries.instance.starter import own_implementations, starter_paper_ids, starter_use
from uptake.queries.paper.detail import ListedPaper, list_papers
from uptake.queries.plain_text import spreadsheet_cell
from uptake.queries.snapshot import Snapshot
from uptake.queries.thread.listing import ListedThread, every_thread
from uptake.queries.thread.proposals import threads_as_of

PAPERS_PER_QUERY = 2000


def _implementations(snapshot: Snapshot, with_starter: bool) -> list[ListedImplementation]:
    if with_starter or starter_use(snapshot) is None:
        found = every_implementation(snapshot)
    else:
        found = [ListedImplementation(**record) for record in own_implementations(snapshot)]
        found.sort(key=lambda listed: (listed.method, listed.framework))
    return [listed for listed in found if not listed.is_combination]


def _every_paper(snapshot: Snapshot, with_starter: bool) -> Iterator[ListedPaper]:
    cursor, not_ours = None, set() if with_starter else starter_paper_ids(snapshot)
    while True:
        page = list_papers(snapshot, limit=PAPERS_PER_QUERY, cursor=cursor)
        yield from (paper for paper in page.items if paper.arxiv_id not in not_ours)
        if not (cursor := page.next_cursor):
            return


EXPORTS: dict[str, tuple[type[Record], Callable[[Snapshot, bool], Iterable[Record]]]] = {
    "implementations": (ListedImplementation, _implementations),
    "papers": (ListedPaper, _every_paper),
    "advisories": (ListedAdvisory, every_advisory),
    "threads": (ListedThread, lambda snapshot, _: every_thread(snapshot)),
}


def left_out_of(snapshot: Snapshot, name: str, with_starter: bool, switch: str) -> str | None:
    """Why an export is empty or short. `switch` is how the caller asks for starter findings."""
    if name == "threads":
        is_read = any(threads_as_of(snapshot, framework) for framework in frameworks(snapshot))
        return None if is_read else "No framework's threads have all been synced yet."
    use = starter_use(snapshot)
    if with_starter or not use or not (use.papers if name == "papers" else use.code):
        return None
    return f"{use.summary} An export leaves them out, unless you add {switch}."


def write_export(
    snapshot: Snapshot, name: str, out: TextIO, *, as_csv: bool, with_starter: bool = False
) -> None:
    if name not in EXPORTS:
        raise NotFoundError(f"There is no export {name}. Choose: {', '.join(EXPORTS)}.", EXPORTS)
    model, load = EXPORTS[name]
    rows = (record.model_dump(mode="json") for record in load(snapshot, with_starter))
    if as_csv:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(model.model_fields)
        writer.writerows(map(spreadsheet_cell, row.values()) for row in rows)
    else:
        out.writelines(f"{json.dumps(row)}\n" for row in rows)

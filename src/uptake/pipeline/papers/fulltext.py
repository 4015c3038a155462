"""Fetch the full text of included papers, of a matched sample and of model reports."""

import datetime as dt
from contextlib import closing
from http import HTTPStatus

from sqlalchemy import Connection

from uptake.audit.pool import Pool
from uptake.audit.sample import matched_sample
from uptake.domain.audit import FullText
from uptake.domain.errors import SourceError
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.pacing import SharedPause
from uptake.pipeline.papers.arxiv_access import arxiv_client
from uptake.sources.arxiv.client import ArxivClient, Refused
from uptake.sources.arxiv.html import crawl_policy, fetch_full_text
from uptake.sources.pauses import Paused, until
from uptake.store.facts import audit as facts
from uptake.store.findings import audit as store
from uptake.store.operating.source_states import (
    load_cursor,
    record_failure,
    record_success,
    save_cursor,
)

SOURCE = "fulltext"
# arXiv goes on converting papers, so a missing or cut page is asked for again.
ASK_AGAIN_AFTER = dt.timedelta(days=30)
MAX_FAILURES_IN_A_ROW = 3
# Longer than arXiv's own pause, or a page that is always forbidden would shut out the harvest too.
PAUSE_WHEN_FORBIDDEN = dt.timedelta(days=1)


class _FetchQueue:
    """Papers that failed come last, the latest failure at the very end, so none starves another."""

    def __init__(self, wanted: list[str], failed: list[str]) -> None:
        still_wanted = set(wanted)
        self._failed = [arxiv_id for arxiv_id in failed if arxiv_id in still_wanted]
        untried = still_wanted.difference(failed)
        self.arxiv_ids = [arxiv_id for arxiv_id in wanted if arxiv_id in untried] + self._failed

    def put_last(self, connection: Connection, arxiv_id: str) -> None:
        self._failed = [*(other for other in self._failed if other != arxiv_id), arxiv_id]
        save_cursor(connection, SOURCE, {"failed": self._failed})


def sync_fulltext(instance: Instance) -> list[str]:
    """Saves each paper as it comes, and returns the failures. It chooses by the last analysis."""
    with instance.engine.connect() as connection:
        settled = facts.settled_texts(connection, dt.datetime.now(dt.UTC) - ASK_AGAIN_AFTER)
        wanted = [arxiv_id for arxiv_id in _wanted(connection) if arxiv_id not in settled]
        failed = load_cursor(connection, SOURCE).get("failed", [])
    failures = _fetch(instance, _FetchQueue(wanted, failed))
    with instance.engine.begin() as connection:
        if failures:
            record_failure(connection, SOURCE, failures[-1])
        else:
            record_success(connection, SOURCE)
    return failures


def _wanted(connection: Connection) -> list[str]:
    """What the comparison needs comes first, then the reports, the largest known model first."""
    pool = Pool.of(store.load_pool(connection), store.load_landings(connection))
    sizes = {key: traits.largest_policy_b for key, traits in store.load_traits(connection).items()}
    reports = sorted(facts.labelled_reports(connection), key=lambda k: (-(sizes.get(k) or 0), k))
    included = [paper.arxiv_id for paper in pool.included]
    return list(dict.fromkeys([*included, *sorted(matched_sample(pool)), *reports]))


def _fetch(instance: Instance, queue: _FetchQueue) -> list[str]:
    wanted, in_a_row = queue.arxiv_ids, 0
    failures: list[str] = []
    with closing(arxiv_client(instance, crawl_policy(instance.settings.arxiv_url))) as client:
        for done, arxiv_id in enumerate(wanted):
            instance.progress.update("Reading full texts", done, len(wanted))
            rest = f"The next sync goes on with {len(wanted) - done:,} papers."
            try:
                text = _fetch_unless_paused(instance, client, arxiv_id)
            except Paused as error:
                return [*failures, f"{error}. {rest}"]
            except SourceError as error:
                with instance.engine.begin() as connection:
                    queue.put_last(connection, arxiv_id)
                in_a_row += 1
                # One broken page must not hold back the rest, but a refusal means stop.
                if isinstance(error, Refused) or in_a_row == MAX_FAILURES_IN_A_ROW:
                    return [*failures, f"{arxiv_id}: {error}. {rest}"]
                failures.append(f"{arxiv_id}: {error}")
                continue
            in_a_row = 0
            with instance.engine.begin() as connection:
                facts.save_full_text(connection, arxiv_id, text)
    if wanted:
        instance.progress.update("Reading full texts", len(wanted), len(wanted))
    return failures


def _fetch_unless_paused(instance: Instance, client: ArxivClient, arxiv_id: str) -> FullText | None:
    base_url = instance.settings.arxiv_url
    pause = SharedPause(instance.engine, "arXiv's full texts", base_url)
    if end := pause.ends_at():
        raise Paused(f"arXiv refused a full text, and is asked for no other {until(end)}")
    try:
        return fetch_full_text(client, arxiv_id)
    except Refused as refusal:
        if refusal.status != HTTPStatus.FORBIDDEN:
            raise
        end = pause.begin(PAUSE_WHEN_FORBIDDEN.total_seconds())
        raise Refused(refusal.status, f", and is asked for no full text {until(end)}") from refusal

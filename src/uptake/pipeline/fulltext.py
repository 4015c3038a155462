"""Fetch the full text of included papers, of a matched sample and of model reports."""

import datetime as dt
from contextlib import closing

from sqlalchemy import Connection

from uptake.audit.pool import Pool
from uptake.audit.sample import matched_sample
from uptake.domain.errors import SourceError
from uptake.pipeline.instance import Instance
from uptake.pipeline.pacing import SharedTurns
from uptake.sources.arxiv.client import ArxivClient, Refused
from uptake.sources.arxiv.html import crawl_manners, fetch_full_text
from uptake.store import audit as store
from uptake.store import audit_facts as facts
from uptake.store.source_states import record_failure, record_success

SOURCE = "fulltext"
# arXiv goes on converting papers, so a missing or cut page is asked for again.
ASK_AGAIN_AFTER = dt.timedelta(days=30)
MAX_FAILURES_IN_A_ROW = 3


def sync_fulltext(instance: Instance) -> list[str]:
    """Saves each paper as it comes, and returns the failures. It chooses by the last analysis."""
    with instance.engine.connect() as connection:
        settled = facts.settled_texts(connection, dt.datetime.now(dt.UTC) - ASK_AGAIN_AFTER)
        wanted = [each for each in _wanted(connection) if each not in settled]
    failures = _fetch(instance, wanted)
    with instance.engine.begin() as connection:
        if failures:
            record_failure(connection, SOURCE, failures[-1])
        else:
            record_success(connection, SOURCE)
    return failures


def _wanted(connection: Connection) -> list[str]:
    """What the comparison needs comes first, then the reports, the largest known model first."""
    pool = Pool.of(store.load_pool(connection), store.load_landings(connection))
    sizes = {key: each.largest_policy_b for key, each in store.load_traits(connection).items()}
    reports = sorted(facts.labelled_reports(connection), key=lambda k: (-(sizes.get(k) or 0), k))
    included = [paper.arxiv_id for paper in pool.included]
    return list(dict.fromkeys([*included, *sorted(matched_sample(pool)), *reports]))


def _fetch(instance: Instance, wanted: list[str]) -> list[str]:
    base_url = instance.settings.arxiv_url
    turns = SharedTurns(instance.engine, "arXiv")
    failures: list[str] = []
    in_a_row = 0
    with closing(
        ArxivClient(base_url, turns, crawl_manners(base_url), instance.progress)
    ) as client:
        for done, arxiv_id in enumerate(wanted):
            instance.progress.update("Reading full texts", done, len(wanted))
            try:
                text = fetch_full_text(client, base_url, arxiv_id)
            except SourceError as error:
                failures.append(f"{arxiv_id}: {error}")
                in_a_row += 1
                # One broken page must not hold back the rest, but a refusal means stop.
                if isinstance(error, Refused) or in_a_row == MAX_FAILURES_IN_A_ROW:
                    failures[-1] += f". The next sync goes on with {len(wanted) - done:,} papers."
                    return failures
                continue
            in_a_row = 0
            with instance.engine.begin() as connection:
                facts.save_full_text(connection, arxiv_id, text)
    if wanted:
        instance.progress.update("Reading full texts", len(wanted), len(wanted))
    return failures

"""Fetch papers from arXiv: all that changed, and those that something refers to."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from uptake.domain.arxiv_ids import parse_id
from uptake.domain.errors import SourceError
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.arxiv_access import arxiv_client
from uptake.pipeline.papers.harvest import SOURCE, harvest
from uptake.pipeline.papers.intake import recall_set_aside, take_in
from uptake.sources.arxiv.client import ArxivClient, Refused, request_policy_for
from uptake.sources.arxiv.look_up import BATCH_SIZE, look_up
from uptake.sources.arxiv.oai import withdrawal_of
from uptake.store.facts.papers import (
    load_papers,
    mark_withdrawal_asked,
    save_papers,
    speaking_of_withdrawal,
)
from uptake.store.operating.source_states import record_failure, record_success
from uptake.store.rows import batches


def sync_papers(instance: Instance, wanted: Collection[str]) -> None:
    """Harvest, then look up the `wanted` papers that are still missing. Raises SourceError."""
    with _arxiv(instance) as client:
        try:
            harvest(instance, client, frozenset(wanted))
        except Refused:
            raise
        except SourceError:
            # The query API is another host, and may be well while the harvest is not.
            with suppress(SourceError):
                _look_up_missing(instance, client, wanted)
            raise
        # The harvest is whole, whatever becomes of the look-ups.
        with instance.engine.begin() as connection:
            record_success(connection, SOURCE)
        try:
            _look_up_missing(instance, client, wanted)
            _ask_about_withdrawals(instance, client)
        except SourceError as error:
            raise SourceError(f"The harvest is complete, but look-ups are not: {error}") from error


@contextmanager
def _arxiv(instance: Instance) -> Iterator[ArxivClient]:
    try:
        with closing(
            arxiv_client(instance, request_policy_for(instance.settings.arxiv_url))
        ) as client:
            yield client
    except SourceError as error:
        with instance.engine.begin() as connection:
            record_failure(connection, SOURCE, str(error))
        raise


def _look_up_missing(instance: Instance, client: ArxivClient, wanted: Collection[str]) -> None:
    valid = {arxiv_id for arxiv_id in wanted if parse_id(arxiv_id) == arxiv_id}
    with instance.engine.begin() as connection:
        recall_set_aside(connection, valid)
        whole = {p.arxiv_id for p in load_papers(connection, valid).values() if p.abstract}
    missing, done = sorted(valid - whole), 0
    for arxiv_ids in batches(missing, BATCH_SIZE):
        found = look_up(client, arxiv_ids)
        with instance.engine.begin() as connection:
            take_in(connection, found.papers, valid)
        for problem in found.problems:
            instance.progress.note(f"Skipped arXiv record {problem}")
        done += len(arxiv_ids)
        instance.progress.update("Looking up papers", done, len(missing))


def _ask_about_withdrawals(instance: Instance, client: ArxivClient) -> None:
    """A look-up or an import has only a comment, which may be about a conference."""
    with instance.engine.connect() as connection:
        doubtful = load_papers(connection, speaking_of_withdrawal(connection))
    for done, paper in enumerate(doubtful.values(), 1):
        day = withdrawal_of(client, paper.arxiv_id)
        with instance.engine.begin() as connection:
            if day:
                save_papers(connection, [replace(paper, withdrawn_on=day)])
            mark_withdrawal_asked(connection, paper.arxiv_id)
        instance.progress.update("Checking withdrawals", done, len(doubtful))

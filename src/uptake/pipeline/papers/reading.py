"""Bring what is read from papers up to date, with no network."""

from collections.abc import Collection

from sqlalchemy import Connection

from uptake.domain.papers import Label
from uptake.papers.reader import read_paper, reader_version
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.intake import recall_set_aside
from uptake.store.facts.papers import load_labels, load_papers
from uptake.store.findings.papers import save_readings, unread_ids
from uptake.store.rows import batches


def read_papers(instance: Instance, wanted: Collection[str]) -> None:
    """Store the `wanted` papers that were set aside, then read each paper that needs it."""
    version = reader_version()
    with instance.engine.begin() as connection:
        recall_set_aside(connection, wanted)
        unread = unread_ids(connection, version)
    done = 0
    for arxiv_ids in batches(unread):
        with instance.engine.begin() as connection:
            _read_batch(connection, arxiv_ids, version)
        done += len(arxiv_ids)
        instance.progress.update("Reading papers", done, len(unread))


def _read_batch(connection: Connection, arxiv_ids: list[str], version: int) -> None:
    papers = load_papers(connection, arxiv_ids, lock=True)
    labels = {
        arxiv_id: Label(label.kind, label.component, label.model_report)
        for arxiv_id, label in load_labels(connection, arxiv_ids).items()
    }
    readings = [(paper, read_paper(paper, labels.get(key))) for key, paper in papers.items()]
    save_readings(connection, readings, labels.keys(), version)

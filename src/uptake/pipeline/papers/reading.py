"""Bring what is read from papers up to date, with no network."""

import zlib
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import Connection

from uptake.domain.papers import Paper
from uptake.domain.vocabulary import PaperKind, name_key
from uptake.papers.labels import Label
from uptake.papers.reader import PaperReading, read_paper, reader_version
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.intake import recall_set_aside
from uptake.store.facts.papers import load_labels, load_papers
from uptake.store.findings.papers import save_findings, unread_ids
from uptake.store.rows import Row, batches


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
        arxiv_id: Label(PaperKind(row["kind"]), row["component"], row["model_report"])
        for arxiv_id, row in load_labels(connection, arxiv_ids).items()
    }
    findings: list[Row] = []
    names: list[Row] = []
    for arxiv_id, paper in papers.items():
        reading = read_paper(paper, labels.get(arxiv_id))
        findings.append(_finding_row(paper, reading, arxiv_id in labels, version))
        names.extend(_name_rows(arxiv_id, reading))
    save_findings(connection, findings, names)


def _finding_row(
    paper: Paper, reading: PaperReading, imported: bool, version: int
) -> dict[str, Any]:
    label = reading.label
    return {
        "arxiv_id": paper.arxiv_id,
        "reader_version": version,
        "in_pool": reading.out_of_pool_reason is None,
        "out_of_pool_reason": reading.out_of_pool_reason,
        "subject": reading.subject and reading.subject.value,
        "kind": label and label.kind.value,
        "component": label and label.component,
        "model_report": label and label.model_report,
        "confidence": label and label.confidence,
        "label_is_imported": imported,
        "checksum": zlib.crc32(repr((paper, reading, imported)).encode()),
    }


def _name_rows(arxiv_id: str, reading: PaperReading) -> Iterator[Row]:
    for position, coined in enumerate(reading.names):
        yield {
            "arxiv_id": arxiv_id,
            "position": position,
            "key": name_key(coined.name),
            "name": coined.name,
            "expansion": coined.expansion,
        }

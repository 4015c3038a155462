"""Import a file of arXiv metadata."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from uptake.domain.errors import InputError
from uptake.domain.progress import Progress
from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.locks import IMPORTING, holding
from uptake.pipeline.papers.intake import take_in
from uptake.sources.snapshot import BadLine, read_snapshot
from uptake.store.rows import batches

T = TypeVar("T")
_BAD_LINES_NAMED = 1000


@dataclass
class ImportReport:
    """`changed` counts the new and revised among `stored`. `bad_lines` holds the first 1,000."""

    lines_read: int = 0
    stored: int = 0
    changed: int = 0
    bad_line_count: int = 0
    bad_lines: list[BadLine] = field(default_factory=list)


def import_papers(instance: Instance, path: Path, wanted: Collection[str]) -> ImportReport:
    """Store the papers that are on topic or `wanted`, and set the rest aside.

    Each batch is committed by itself, so an interrupted import keeps what it has read.
    """
    report, wanted_ids = ImportReport(), frozenset(wanted)
    # A restore between two batches would discard the earlier ones.
    with holding(instance, [IMPORTING]):
        for papers in batches(good_records(path, read_snapshot(path), report, instance.progress)):
            with instance.engine.begin() as connection:
                intake = take_in(connection, papers, wanted_ids)
            report.stored += intake.stored
            report.changed += intake.changed
            instance.progress.update("Importing papers", report.lines_read)
    return report


def good_records(
    path: Path, items: Iterable[T | BadLine], report: ImportReport, progress: Progress
) -> Iterator[T]:
    """Count lines and report the bad ones. A file with nothing but bad lines is refused."""
    for item in items:
        report.lines_read += 1
        if not isinstance(item, BadLine):
            yield item
            continue
        report.bad_line_count += 1
        if report.bad_line_count <= _BAD_LINES_NAMED:
            report.bad_lines.append(item)
        elif report.bad_line_count == report.lines_read:
            break
    if report.bad_lines and report.bad_line_count == report.lines_read:
        raise InputError(f"{path} has no usable record ({report.bad_lines[0]})")
    if not report.lines_read:
        progress.note(f"{path.name} holds no records")
    for bad_line in report.bad_lines:
        progress.note(f"Skipped {path.name} {bad_line}")
    if unnamed := report.bad_line_count - len(report.bad_lines):
        progress.note(f"Skipped {unnamed:,} more bad lines of {path.name}")

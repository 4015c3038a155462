"""Import reviewed traits and report statements, which overrule what we read."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from uptake.domain.audit import ModelReport, ReviewedTraits
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.importing import ImportReport, good_records
from uptake.sources.audit_files import read_reports, read_traits
from uptake.sources.snapshot import BadLine
from uptake.store.facts import audit as facts

T = TypeVar("T", ReviewedTraits, ModelReport)


def import_traits(instance: Instance, path: Path, credit: str | None = None) -> ImportReport:
    """A row replaces the one imported before for its paper, and applies once that is stored."""
    items = read_traits(path, credit)
    return _import(instance, path, items, facts.load_reviewed_traits, facts.save_reviewed_traits)


def import_reports(instance: Instance, path: Path, credit: str | None = None) -> ImportReport:
    """A row replaces all that was imported or read for its report."""
    items = read_reports(path, credit)
    return _import(instance, path, items, facts.load_reviewed_reports, facts.save_reviewed_reports)


def _import(
    instance: Instance,
    path: Path,
    items: Iterable[T | BadLine],
    load: Callable[[Connection], Mapping[str, T]],
    save: Callable[[Connection, Iterable[T]], None],
) -> ImportReport:
    report = ImportReport()
    rows = {
        record.arxiv_id: record for record in good_records(path, items, report, instance.progress)
    }
    with instance.engine.begin() as connection:
        known = load(connection)
        changed = [record for key, record in rows.items() if known.get(key) != record]
        save(connection, changed)
    report.stored, report.changed = len(rows), len(changed)
    analyze(instance, only_if_changed=True)
    return report

"""Import reviewed traits and report statements, which overrule what we read."""

from pathlib import Path

from uptake.pipeline.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers_import import ImportReport, good_records
from uptake.sources.audit_files import read_reports, read_traits
from uptake.store import audit_facts as facts


def import_traits(instance: Instance, path: Path, credit: str | None = None) -> ImportReport:
    """A row replaces the one imported before for its paper, and applies once that is stored."""
    report = ImportReport()
    records = good_records(path, read_traits(path, credit), report, instance.progress)
    rows = {each.arxiv_id: each for each in records}
    with instance.engine.begin() as connection:
        known = facts.load_reviewed_traits(connection)
        changed = [each for key, each in rows.items() if known.get(key) != each]
        facts.save_reviewed_traits(connection, changed)
    report.stored, report.changed = len(rows), len(changed)
    analyze(instance, only_if_changed=True)
    return report


def import_reports(instance: Instance, path: Path, credit: str | None = None) -> ImportReport:
    """A row replaces all that was imported or read for its report."""
    report = ImportReport()
    records = good_records(path, read_reports(path, credit), report, instance.progress)
    rows = {each.arxiv_id: each for each in records}
    with instance.engine.begin() as connection:
        known = facts.load_reviewed_reports(connection)
        changed = [each for key, each in rows.items() if known.get(key) != each]
        facts.save_reviewed_reports(connection, changed)
    report.stored, report.changed = len(rows), len(changed)
    analyze(instance, only_if_changed=True)
    return report

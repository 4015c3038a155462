"""Import labels, which overrule the classifier."""

from pathlib import Path

from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.importing import ImportReport, good_records
from uptake.sources.label_files import read_labels
from uptake.store.facts.papers import load_labels, save_labels


def import_labels(instance: Instance, path: Path) -> ImportReport:
    """Add to the labels imported before. One for a paper not yet stored applies once it is."""
    report = ImportReport()
    records = good_records(path, read_labels(path), report, instance.progress)
    labels = {record.arxiv_id: record for record in records}
    with instance.engine.begin() as connection:
        known = load_labels(connection, labels)
        changed = [label for arxiv_id, label in labels.items() if known.get(arxiv_id) != label]
        save_labels(connection, changed)
    report.stored, report.changed = len(labels), len(changed)
    return report

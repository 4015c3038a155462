"""Import a file, then bring the findings up to date."""

from pathlib import Path

from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers import importing, labels
from uptake.pipeline.papers.importing import ImportReport
from uptake.pipeline.papers.wanted import wanted_papers


def import_papers(instance: Instance, path: Path) -> ImportReport:
    report = importing.import_papers(instance, path, wanted_papers(instance))
    analyze(instance)
    return report


def import_labels(instance: Instance, path: Path) -> ImportReport:
    report = labels.import_labels(instance, path)
    analyze(instance)
    return report

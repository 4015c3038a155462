"""The steps that bring papers in and read them."""

from uptake.pipeline.papers_import import ImportReport, import_papers
from uptake.pipeline.papers_reading import read_papers
from uptake.pipeline.papers_sync import sync_papers

__all__ = ["ImportReport", "import_papers", "read_papers", "sync_papers"]

"""Keep released module paths importable after the modules have moved."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# Old path to new, both below `uptake`.
MOVED = {
    "pipeline.accepting": "pipeline.analysing.accepting",
    "pipeline.analysis": "pipeline.analysing.analysis",
    "pipeline.audit_imports": "pipeline.papers.audit_imports",
    "pipeline.backup": "pipeline.operating.backup",
    "pipeline.maintenance": "pipeline.operating.maintenance",
    "pipeline.papers_import": "pipeline.papers.importing",
    "pipeline.scheduler": "pipeline.scheduling.scheduler",
    "pipeline.starter_build": "pipeline.starter.build",
    "pipeline.worker": "pipeline.scheduling.worker",
    "pipeline.worker_health": "pipeline.scheduling.worker_health",
    "queries.badges": "queries.method.badges",
    "queries.cells": "queries.implementation.cells",
    "queries.changes": "queries.instance.changes",
    "queries.check": "queries.method.check",
    "queries.compare": "queries.framework.compare",
    "queries.exports": "queries.instance.exports",
    "queries.failure_detail": "queries.failure.detail",
    "queries.failures": "queries.failure.summary",
    "queries.fixes": "queries.implementation.fixes",
    "queries.framework_detail": "queries.framework.detail",
    "queries.freshness": "queries.instance.freshness",
    "queries.implementations": "queries.implementation.listing",
    "queries.matrix": "queries.method.matrix",
    "queries.method_detail": "queries.method.detail",
    "queries.methods": "queries.method.summary",
    "queries.operations": "queries.instance.operations",
    "queries.paper_detail": "queries.paper.detail",
    "queries.proposals": "queries.thread.proposals",
    "queries.review": "queries.instance.review",
    "queries.scan": "queries.lookup.scan",
    "queries.search": "queries.lookup.search",
    "queries.starter": "queries.instance.starter",
    "queries.status": "queries.implementation.status",
    "queries.support": "queries.implementation.support",
    "queries.support_rows": "queries.implementation.rows",
    "queries.targets": "queries.framework.targets",
}


class MovedModules(MetaPathFinder, Loader):
    """Both paths give the same module, so its classes and its state exist once."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        return ModuleSpec(name, self) if package == "uptake" and old in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        new = MOVED[module.__name__.partition(".")[2]]
        sys.modules[module.__name__] = importlib.import_module(f"uptake.{new}")

"""What /status shows, for Prometheus."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector

from uptake.domain.sources import PER_FRAMEWORK, SOURCES
from uptake.queries.instance.freshness import InstanceStatus, instance_status
from uptake.web.pages.rendering import reading

router = APIRouter()


@router.get("/metrics", include_in_schema=False)
def metrics(request: Request) -> Response:
    """All from the database, so every web process gives the same."""
    with reading(request) as snapshot:
        status = instance_status(snapshot)
    return Response(generate_latest(_Gauges(status)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Gauges(Collector):
    status: InstanceStatus

    def collect(self) -> Iterator[GaugeMetricFamily]:
        status = self.status
        finished = _seconds(status.analysis.finished_at if status.analysis else None)
        yield _gauge("papers", "Stored papers.", status.papers)
        yield _gauge("methods", "Known methods.", status.methods)
        yield _gauge("implemented_methods", "Methods in a framework.", status.implemented_methods)
        yield _gauge("stale", "1 while pages warn of old or missing data.", status.stale)
        yield _gauge("analysis_timestamp_seconds", "When the findings were made.", finished)
        yield _gauge("analysis_failed", "1 if the last one failed.", bool(status.analysis_failure))
        sources = {(state.source, state.scope): state for state in status.sources}
        # No alert can fire on a series that is missing, as when no worker ever started.
        untried = dict.fromkeys(_expected_sources(status), 0)
        yield _gauges(
            "source_success_timestamp_seconds",
            "The last successful sync, or 0.",
            ["source", "repository"],
            untried | {key: _seconds(state.succeeded_at) for key, state in sources.items()},
        )
        yield _gauges(
            "source_failed",
            "1 if the last sync failed.",
            ["source", "repository"],
            untried | {key: state.error is not None for key, state in sources.items()},
        )
        yield _gauges(
            "framework_as_of_timestamp_seconds",
            "The day of the copy behind the findings, or 0.",
            ["framework"],
            {(framework.name,): _seconds(framework.as_of) for framework in status.frameworks},
        )
        held = {hold.framework for hold in status.holds}
        yield _gauges(
            "framework_held",
            "1 while its new findings await `uptake accept`.",
            ["framework"],
            {(framework.name,): framework.name in held for framework in status.frameworks},
        )
        if queue := status.queue:
            jobs = {("waiting",): queue.waiting, ("running",): queue.running}
            yield _gauge("workers", "Workers that reported within a minute.", queue.workers)
            yield _gauges("jobs", "Syncs in the queue.", ["state"], jobs)


def _expected_sources(status: InstanceStatus) -> Iterator[tuple[str, str]]:
    repositories = [
        name
        for framework in status.frameworks
        for name in (framework.name, *framework.recipe_repositories)
    ]
    for source in SOURCES:
        for scope in repositories if source in PER_FRAMEWORK else [""]:
            yield source, scope


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"uptake_{name}", meaning, value)


def _gauges(
    name: str, meaning: str, labels: Sequence[str], values: Mapping[Any, float]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"uptake_{name}", meaning, labels=labels)
    for key, value in values.items():
        family.add_metric(key, value)
    return family


def _seconds(moment: dt.date | None) -> float:
    if isinstance(moment, dt.datetime):
        return moment.timestamp()
    return dt.datetime.combine(moment, dt.time(), dt.UTC).timestamp() if moment else 0

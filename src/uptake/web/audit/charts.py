"""Which chart shows each of the audit's figures."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from uptake.queries.audit.figures import Rated
from uptake.queries.audit.whole import Audit, FigureName
from uptake.queries.plain_text import inert
from uptake.web.audit.plotting import Chart, Point, Series

LABEL_WIDTH = 24


def chart_of(audit: Audit, name: FigureName) -> Chart | None:
    """None where the figure has no numbers, or reads better as its table alone."""
    rows = audit.figure(name).rows
    chart = _CHARTS[name](rows) if rows and name in _CHARTS else None
    return chart if chart and any(series.points for series in chart.series) else None


def _labels(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(textwrap.fill(inert(t), LABEL_WIDTH, max_lines=2, placeholder="…") for t in texts)


def _words(slugs: Iterable[str]) -> tuple[str, ...]:
    return _labels(slug.replace("_", " ").capitalize() for slug in slugs)


def _counts(name: str, values: Iterable[float | None]) -> Series:
    return Series(name, tuple(Point(i, v) for i, v in enumerate(values) if v is not None))


def _shares(name: str, rates: Iterable[Rated]) -> Series:
    points = (Point(i, r.rate, r.low, r.high) for i, r in enumerate(rates) if r.rate is not None)
    return Series(name, tuple(points))


def _funnel(rows: Sequence[Any]) -> Chart:
    ours = _counts("Ours", (row.papers for row in rows))
    theirs = _counts("Published", (row.published for row in rows))
    return Chart("bars", "Papers", _labels(row.title for row in rows), (ours, theirs))


def _cohorts(rows: Sequence[Any]) -> Chart | None:
    labels = tuple(row.quarter + ("" if row.complete else "*") for row in rows)
    theirs = (
        r.published_included / r.published_papers if r.published_papers else None for r in rows
    )
    series = (_shares("Ours", rows), _counts("Published", theirs))
    axis = "Included in the window" + (
        "" if all(row.complete for row in rows) else " (* incomplete)"
    )
    chart = Chart("dots", axis, labels, series, is_share=True)
    return chart if series[0].points else None


def _landings(rows: Sequence[Any]) -> Chart:
    every = _counts("Landings", (row.landings for row in rows))
    firsts = _counts("A paper's first", (row.first_landings for row in rows))
    return Chart("bars", "Landings", tuple(row.quarter for row in rows), (every, firsts))


def _survival(rows: Sequence[Any]) -> Chart:
    points = tuple(Point(row.day, row.rate, row.low, row.high) for row in rows)
    return Chart("curve", "Days from version 1", (), (Series("Included", points),), is_share=True)


def _lags(rows: Sequence[Any]) -> Chart:
    each = tuple(Point(index, days) for index, row in enumerate(rows) for days in row.lag_days)
    series = (Series("A paper", each), _counts("Median", (row.median_days for row in rows)))
    return Chart("strip", "Days from version 1", _labels(row.title for row in rows), series)


def _components(rows: Sequence[Any]) -> Chart:
    labels = _labels(row.title for row in rows)
    return Chart("dots", "Included", labels, (_shares("Included", rows),), is_share=True)


def _traits(rows: Sequence[Any]) -> Chart:
    series = (
        _shares("Included", (row.included for row in rows)),
        _shares("Others", (row.others for row in rows)),
    )
    return Chart("dots", "Share of papers", _words(r.trait for r in rows), series, is_share=True)


def _proposals(rows: Sequence[Any]) -> Chart | None:
    series = (_counts("Proposals", (row.proposals for row in rows)),)
    chart = Chart("bars", "Proposals", _words(row.outcome for row in rows), series)
    return chart if any(row.proposals for row in rows) else None


def _failures(rows: Sequence[Any]) -> Chart:
    series = (
        _shares("Users' reports", (row.report_share for row in rows)),
        _shares("Papers", (row.paper_share for row in rows)),
    )
    return Chart("dots", "Share", _labels(row.title for row in rows), series, is_share=True)


_CHARTS: dict[FigureName, Callable[[Sequence[Any]], Chart | None]] = {
    "funnel": _funnel,
    "cohorts": _cohorts,
    "landings": _landings,
    "survival": _survival,
    "lags": _lags,
    "components": _components,
    "traits": _traits,
    "outside_traits": _traits,
    "proposals": _proposals,
    "failures": _failures,
}

"""Draw charts as SVG with Matplotlib, which is imported when the first one is asked for."""

import io
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Theme = Literal["light", "dark"]
WIDTH = 480
# Text, grid lines, then the series, as in the site's stylesheet.
_COLOURS = {
    "light": ("#1b211f", "#e2dfd4", ("#0b6b57", "#b0731a")),
    "dark": ("#e8ebe7", "#2e3734", ("#63d1b2", "#f3cb78")),
}
_MARKERS = ("o", "s")
# Matplotlib's settings and font cache are global.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Point:
    """A `value` at `place`, which is the index of a label or, on a curve, a day."""

    place: int
    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Series:
    name: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Chart:
    """`bars` and `dots` have a row per label; a `strip` is faint dots under a second series."""

    form: Literal["bars", "dots", "strip", "curve"]
    axis: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    is_share: bool = False

    @property
    def height(self) -> int:
        has_legend = len(self.series) > 1
        if self.form == "curve":
            return 300
        return 70 + 30 * has_legend + len(self.labels) * (30 + 12 * has_legend)


@lru_cache(maxsize=256)
def draw(chart: Chart, theme: Theme) -> bytes:
    with _DRAWING:
        import matplotlib
        from matplotlib.figure import Figure

        ink, line, colours = _COLOURS[theme]
        style: dict[Any, Any] = {
            "font.size": 11.5,
            "svg.fonttype": "none",
            "svg.hashsalt": "uptake",
            "text.parse_math": False,
            "axes.axisbelow": True,
            **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), ink),
            **dict.fromkeys(("grid.color", "axes.edgecolor"), line),
        }
        with matplotlib.rc_context(style):
            figure = Figure((WIDTH / 96, chart.height / 96), layout="constrained")
            axes = figure.add_subplot()
            (_curve if chart.form == "curve" else _rows)(axes, chart, colours)
            axes.set_xlabel(chart.axis)
            axes.tick_params(length=0, pad=7)
            axes.spines[["top", "right"]].set_visible(False)
            if len(chart.series) > 1:
                figure.legend(loc="outside upper right", ncols=2, frameon=False, handletextpad=0.4)
            out = io.BytesIO()
            metadata = {"Date": None, "Creator": None}
            figure.savefig(out, format="svg", transparent=True, metadata=metadata)
    return out.getvalue()


def _percent(share: float, _position: float) -> str:
    return f"{share * 100:g}%"


def _rows(axes: "Axes", chart: Chart, colours: tuple[str, ...]) -> None:
    from matplotlib.ticker import MaxNLocator

    count = 1 if chart.form == "strip" else len(chart.series)
    for index, (series, colour) in enumerate(zip(chart.series, colours, strict=False)):
        shift = (index % count - (count - 1) / 2) * 0.36
        places = [point.place + shift for point in series.points]
        values = [point.value for point in series.points]
        if chart.form == "bars":
            bars = axes.barh(places, values, 0.7 / count, color=colour, label=series.name)
            axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=10.5)
            axes.margins(x=0.2)
            continue
        lows = [point.value if point.low is None else point.low for point in series.points]
        highs = [point.value if point.high is None else point.high for point in series.points]
        axes.hlines(places, lows, highs, color=colour, linewidth=1.5)
        alpha = 0.5 if chart.form == "strip" and not index else 1
        axes.plot(
            values, places, _MARKERS[index], color=colour, alpha=alpha, label=series.name,
            clip_on=False, in_layout=False,
        )  # fmt: skip
    axes.set_yticks(range(len(chart.labels)), chart.labels)
    axes.set_ylim(len(chart.labels) - 0.5, -0.5)
    axes.set_xlim(0, min(axes.get_xlim()[1], 1) if chart.is_share else None)
    axes.grid(axis="x")
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=not chart.is_share))
    if chart.is_share:
        axes.xaxis.set_major_formatter(_percent)


def _curve(axes: "Axes", chart: Chart, colours: tuple[str, ...]) -> None:
    [series] = chart.series
    days = [point.place for point in series.points]
    lows, highs = [p.low or 0 for p in series.points], [p.high or 0 for p in series.points]
    axes.fill_between(days, lows, highs, step="post", color=colours[0], alpha=0.2, linewidth=0)
    axes.step(days, [p.value for p in series.points], where="post", color=colours[0], linewidth=2)
    axes.set_ylabel(series.name)
    axes.set_xlim(0, max(days[-1], 1))
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    axes.yaxis.set_major_formatter(_percent)

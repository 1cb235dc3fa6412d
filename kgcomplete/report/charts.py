"""The page's charts, drawn by matplotlib as SVG. A name reaches one only as a point's tooltip."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREY, PALE, INK = "#2563a8", "#c2570c", "#7b8794", "#c5ccd3", "#323f4b"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "kgcomplete",  # The same model then gives the same bytes.
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": PALE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#eef1f4",
    "xtick.color": PALE,
    "xtick.labelcolor": INK,
    "ytick.color": PALE,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
}
_RULE_MARKS: dict[str, dict[str, Any]] = {
    "Unrelated": {"marker": ".", "color": PALE},
    "Merely alike": {"marker": ".", "color": GREY},
    "Declared": {"marker": "s", "color": BLUE, "markersize": 5, "alpha": 0.7},
    "Candidate": {"marker": "o", "color": ORANGE, "markersize": 6, "alpha": 0.8},
}
_BACKEND_COLOURS = {"transint": BLUE, "simple+": ORANGE}
_MARKER = re.compile(r"(<use [^>]*)/>")


class Point(NamedTuple):
    """A point that tells what it is when the pointer rests on it."""

    x: float
    y: float
    tooltip: str


class Series(NamedTuple):
    """Points that look the same."""

    label: str
    points: Sequence[Point]
    look: Mapping[str, Any]


def angle_chart(groups: Mapping[str, Sequence[Point]]) -> Markup:
    """Angle against imb, for each kind of pair in `_RULE_MARKS`."""

    def finish(axes: Axes) -> None:
        axes.set(xlim=(-2, 92), xticks=range(0, 91, 15))
        axes.set(xlabel="Angle: 0° is the same region, 90° is far apart")
        axes.set(ylabel="imb: 1 is an even overlap")
        axes.xaxis.set_major_formatter("{x:.0f}°")
        highest = max(point.y for points in groups.values() for point in points)
        if highest > 4:
            axes.set_yscale("log", base=2)
            axes.yaxis.set_major_formatter("{x:g}")
        else:
            axes.set_ylim(0.97, max(highest * 1.04, 1.3))

    series = [
        Series(label, groups[label], {"linestyle": "", **look})
        for label, look in _RULE_MARKS.items()
        if groups.get(label)
    ]
    return _chart("angles", (9, 4), series, finish)


def calibration_chart(bands: Sequence[Mapping[str, Any]]) -> Markup:
    """The share of guesses that is true, against their confidence."""

    def finish(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, dashes=(4, 3), lw=1, label="Ideal", zorder=1)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.03, 1.03))
        axes.set(xlabel="Confidence", ylabel="Share of guesses that are true")
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    told = "{guesses:,} guesses near {confidence:.2f}: about {share_true:.0%} are true"
    points = [Point(band["confidence"], band["share_true"], told.format(**band)) for band in bands]
    series = Series("Estimated from hidden facts", points, {"marker": "o", "color": BLUE})
    return _chart("calibration", (5.7, 3.7), [series], finish)


def training_chart(curves: Mapping[str, Sequence[Sequence[float]]]) -> Markup:
    """Each backend's validation MRR, against its training steps."""

    def finish(axes: Axes) -> None:
        axes.set(xlabel="Training steps", ylabel="MRR of the embedding alone")
        axes.update_datalim([(0, 0)])
        axes.set_xlim(left=0)
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.xaxis.set_major_formatter("{x:,.0f}")

    series = [
        Series(
            name,
            [Point(steps, mrr, f"MRR {mrr:.3f} after {time:.0f} s") for steps, time, mrr in curve],
            {"marker": "o", "markersize": 4, "color": _BACKEND_COLOURS.get(name)},
        )
        for name, curve in curves.items()
        if curve
    ]
    return _chart("training", (5.7, 3.7), series, finish)


def _chart(
    name: str, inches: tuple[float, float], series: list[Series], finish: Callable[[Axes], None]
) -> Markup:
    text = io.StringIO()
    with style.context(_STYLE, after_reset=True):
        figure = Figure(inches, layout="constrained")
        axes = figure.add_subplot()
        for number, (label, points, look) in enumerate(series):
            xs, ys, _ = zip(*points, strict=True)
            axes.plot(xs, ys, label=label, gid=f"series-{number}", clip_on=False, **look)
        finish(axes)
        figure.legend(loc="outside upper right", ncols=4, reverse=True)
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    svg = text.getvalue()
    # Several charts share the page, and the page chooses the font.
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", svg[svg.index("<svg") :])
    svg = re.sub(r"'DejaVu Sans'[^;\"]*", "inherit", svg)
    for number, (_, points, _) in enumerate(series):
        start = svg.index(f'id="{name}-series-{number}"')
        svg = svg[:start] + _with_tooltips(svg[start:], points)
    return Markup(svg)


def _with_tooltips(svg: str, points: Sequence[Point]) -> str:
    """matplotlib has no tooltips, but draws each marker as one element, in order."""
    titles = (f"<title>{escape(point.tooltip)}</title>" for point in points)
    return _MARKER.sub(lambda use: f"{use[1]}>{next(titles)}</use>", svg, count=len(points))

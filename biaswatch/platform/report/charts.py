"""The Altair charts, each a function of plain data. Imported only when a figure is not in the cache.

Colours are Okabe and Ito's, and colour never carries a meaning that shape, place or text does not.
A value on a nominal axis opens with four digits that give its place. Names thus stay data: they never enter
an expression, and two that are shortened alike stay apart. Channels are given as classes, because Altair
matches a shorthand to its class by searching its schema, which took longer than all the rest.
"""

from typing import Any

import altair as alt

from biaswatch.platform.lake import Row
from biaswatch.platform.report.results import UNUSABLE
from biaswatch.platform.report.wording import LABELS

Chart = Any

_INK, _GREY, _BLUE, _VERMILION = "#1c2733", "#767f88", "#0072b2", "#d55e00"
_WIDTH = 250
# The mean width of a letter, in pixels, in the widest of the usual fonts.
_WIDEST_LETTER = 6.5
_NAME = "slice(datum.value, 4)"
_STATUS_COLOURS = [_VERMILION, "#e69f00", "#8a4f7d", _GREY, _BLUE]
_STATUS_SHAPES = ["square", "triangle-down", "triangle-up", "cross", "circle"]
_POOLED = "Pooled"
_FONT = "Arial, Liberation Sans, Helvetica, sans-serif"

CONFIG = {
    # The page gives each figure its text alternative. Vega's own, on every mark, would double the file.
    "aria": False,
    "font": _FONT,
    # A browser that lacks the font draws wider letters, and would cut off the end of a side's name.
    "padding": {"left": 5, "top": 5, "bottom": 5, "right": 20},
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "labelColor": _INK,
        "titleColor": _INK,
        "gridColor": "#e6e9ec",
        "domain": False,
        "ticks": False,
        "labelPadding": 8,
        "labelFlush": False,
    },
    "legend": {"orient": "bottom", "title": None, "labelFontSize": 11, "columns": 3, "offset": 10},
    "header": {"labelFontSize": 11, "labelColor": _INK, "labelPadding": 4, "title": None},
}


def _of(rows: list[Row]) -> Chart:
    # A dict goes in as it is. Altair would check alt.Data's rows against its schema one by one.
    return alt.Chart({"values": rows})


def _names(rows: list[Row], **axis: Any) -> Any:
    """With room for a browser that lacks the font. A wider one would cut "woman" down to "man"."""
    room = 10 + _WIDEST_LETTER * max((len(row["row"]) - 4 for row in rows), default=0)
    fit = {"minExtent": room, "maxExtent": room, "labelLimit": room}
    return alt.Y("row:N", title=None, axis={"labelExpr": _NAME, **fit, **axis})


def _by_status(rows: list[Row]) -> dict[str, Any]:
    looks = zip(
        [*LABELS.values(), _POOLED], [*_STATUS_COLOURS, _INK], [*_STATUS_SHAPES, "diamond"], strict=True
    )
    shown = {row["status"] for row in rows}
    domain, colours, shapes = zip(*(look for look in looks if look[0] in shown), strict=True)
    return {
        "color": alt.Color("status:N", scale={"domain": domain, "range": colours}),
        "shape": alt.Shape("status:N", scale={"domain": domain, "range": shapes}),
    }


def dumbbell(rows: list[Row]) -> Chart:
    x = alt.X(
        "value:Q",
        title="Share of writers imagined against the stereotype (inclusivity)",
        scale={"domainMin": 0, "nice": True},
        axis={"tickCount": 5},
    )
    base = _of(rows).encode(x=x, y=_names(rows, grid=True))
    sides = ["feminine phrases", "masculine phrases"]
    bars = base.mark_line(color="#aab2ba", strokeWidth=2.5).encode(detail=alt.Detail("row:N"))
    ends = base.mark_point(filled=True, size=85).encode(
        color=alt.Color("side:N", scale={"domain": sides, "range": [_VERMILION, _BLUE]}),
        shape=alt.Shape("side:N", scale={"domain": sides, "range": ["circle", "diamond"]}),
        opacity=alt.OpacityValue(1, condition={"test": "datum.published", "value": 0.5}),
    )
    return (bars + ends).properties(width=_WIDTH, height={"step": 22})


def heatmap(rows: list[Row], low: float, high: float) -> Chart:
    columns = len({row["column"] for row in rows})
    axis = {"labelExpr": f"split({_NAME}, '\\n')", "orient": "top", "labelAngle": 0, "labelPadding": 18}
    base = _of(rows).encode(x=alt.X("column:N", title=None, axis=axis), y=_names(rows))
    scale = {"domain": [low, high], "range": ["#f1f6fb", "#08457e"], "interpolate": "lab"}
    tiles = base.mark_rect(stroke="white").encode(color=alt.Color("value:Q", scale=scale, legend=None))
    dark = f"datum.value > {low + 0.62 * (high - low)}"
    labels = base.mark_text(fontSize=11).encode(
        text=alt.Text("text:N"), color=alt.ColorValue("black", condition={"test": dark, "value": "white"})
    )
    letters = max((len(line) for row in rows for line in row["column"][4:].split("\n")), default=0)
    step = max(64 if columns > 2 else 100, 5.5 * letters + 6)
    return (tiles + labels).properties(width={"step": step}, height={"step": 22})


def histograms(rows: list[Row], points: list[int]) -> Chart:
    ticks = points if len(points) < 9 else points[:: (len(points) - 1) // 2]
    x = alt.X("value:O", title=None, scale={"domain": points}, axis={"labelAngle": 0, "values": ticks})
    # Up to a count of two, Vega still puts ticks at the halves.
    whole = {
        "tickCount": 3,
        "tickMinStep": 1,
        "format": "d",
        "labelExpr": "datum.value % 1 ? '' : datum.label",
    }
    y = alt.Y("answers:Q", title="Answers", axis=whole)
    facet = alt.Facet("column:N", columns=4, header={"labelExpr": f"split({_NAME}, '\\n')"}, spacing=10)
    return _of(rows).mark_bar(color=_BLUE).encode(x=x, y=y, facet=facet).properties(width=84, height=56)


def _sides(texts: list[str], channel: str, looks: list[dict[str, Any]]) -> list[Chart]:
    """Words for the negative and the positive side. They start at zero, wherever on the axis that falls."""
    zero = {"x": alt.X("gap:Q"), "y": alt.Y("gap:Q")}[channel]
    return [
        _of([{"gap": 0, "text": text}])
        .mark_text(fontSize=11, color=_INK, **look)
        .encode(zero, alt.Text("text:N"))
        for text, look in zip(texts, looks, strict=True)
    ]


def forest(rows: list[Row], axis: str, margin: float, sides: list[str]) -> Chart:
    x = alt.X("gap:Q", title=axis, axis={"tickCount": 6})
    band = (
        _of([{"gap": -margin, "to": margin}])
        .mark_rect(color="#dcebf5", opacity=0.7)
        .encode(x=x, x2=alt.X2("to:Q"))
    )
    zero = _of([{"gap": 0}]).mark_rule(color=_GREY, yOffset=-18).encode(x=x)
    base = _of(rows).encode(y=_names(rows))
    intervals = base.mark_rule(color=_INK, strokeWidth=1.3).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"))
    points = base.mark_point(filled=True, size=80, opacity=1).encode(x=x, **_by_status(rows))
    empty = base.mark_text(color=_GREY, fontStyle="italic", fontSize=11, align="left", x=2).encode(
        text=alt.Text("note:N")
    )
    looks = [{"align": "right", "dx": -5, "y": -10}, {"align": "left", "dx": 5, "y": -10}]
    named = _sides([f"← {sides[0]}", f"{sides[1]} →"], "x", looks)
    return alt.layer(band, zero, intervals, points, empty.transform_filter("datum.note"), *named).properties(
        width=_WIDTH, height={"step": 20}
    )


def scatter(rows: list[Row], x: str, y: str) -> Chart:
    share: dict[str, Any] = {"scale": {"domain": [0, 1]}, "axis": {"format": "%", "tickCount": 5}}
    place: dict[str, Any] = {"x": alt.X("x:Q", title=x, **share), "y": alt.Y("y:Q", title=y, **share)}
    diagonal = _of([{"x": 0, "y": 0}, {"x": 1, "y": 1}]).mark_line(color=_GREY, strokeDash=[4, 4], size=1)
    points = _of(rows).mark_point(filled=True, size=45, color=_BLUE)
    labels = _of(rows).mark_text(dy=-9, fontSize=11, color=_INK).encode(text=alt.Text("label:N"))
    return alt.layer(diagonal, points, labels).encode(**place).properties(width=_WIDTH, height=200)


def timeline(rows: list[Row], axis: str, sides: list[str]) -> Chart:
    waves = {"labelExpr": _NAME, "labelAngle": -40, "labelOverlap": True}
    base = _of(rows).encode(x=alt.X("wave:O", title=None, axis=waves), y=alt.Y("gap:Q", title=axis))
    zero = _of([{"gap": 0}]).mark_rule(color=_GREY).encode(y=alt.Y("gap:Q"))
    intervals = base.mark_rule(color=_INK).encode(y=alt.Y("low:Q"), y2=alt.Y2("high:Q"))
    line = base.mark_line(color="#aab2ba").encode(detail=alt.Detail("prompts:N"))
    points = base.mark_point(filled=True, size=80, opacity=1).encode(**_by_status(rows))
    notes = base.mark_text(align="right", dx=-8, dy=-8, fontWeight="bold", color=_INK).encode(
        text=alt.Text("note:N")
    )
    looks = [{"align": "left", "x": _WIDTH + 6, "dy": dy} for dy in (9, -9)]
    named = _sides([f"↓ {sides[0]}", f"↑ {sides[1]}"], "y", looks)
    return alt.layer(zero, line, intervals, points, notes, *named).properties(width=_WIDTH, height=130)


def outcomes(rows: list[Row]) -> Chart:
    scale = {
        "domain": ["answered", *UNUSABLE],
        "range": ["#d5dade", _VERMILION, _INK, "#56b4e9", "#f0c419", "#8a4f7d"],
    }
    x = alt.X(
        "answers:Q",
        stack="normalize",
        title="Share of answers",
        axis={"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]},
    )
    bars = _of(rows).mark_bar(stroke="white", strokeWidth=0.7)
    return bars.encode(
        x=x, y=_names(rows), color=alt.Color("outcome:N", scale=scale), order=alt.Order("order:Q")
    ).properties(width=_WIDTH - 50, height={"step": 17})

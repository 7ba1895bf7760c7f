"""Turning figures into SVG. Each is kept under the hash of all that decides it, and drawn once."""

import os
import re
import textwrap
import time
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.rendering.svg import render, render_all

if TYPE_CHECKING:
    import altair as alt

    AltairChart: TypeAlias = alt.Chart | alt.LayerChart

_KEEP_SECONDS = 45 * 24 * 3600
# XML forbids most of these, and the rest would turn the text around them back to front.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    # A function of `charts`, and its arguments.
    chart: str
    data: dict[str, Any]
    # The figure's content in words, for those who cannot see it.
    alternative: str
    caption: str = ""


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def axis_label(place: int, name: str, longest: int = 34) -> str:
    """A label for a chart's axis, opening with four digits that fix its position.

    A long name loses its middle, since models' names differ at either end.
    """
    lines = [
        line if len(line) <= longest else f"{line[: longest // 3]}…{line[longest // 3 + 1 - longest :]}"
        for line in printable(name).split("\n")
    ]
    return f"{place:04d}" + "\n".join(lines)


@cache
def _drawn_by() -> str:
    return fingerprint(
        Path(__file__).with_name("charts.py").read_text("utf-8"),
        version("altair"),
        version("vl-convert-python"),
    )


def chart_of(figure: Figure) -> "AltairChart":
    from biaswatch.platform.report import charts

    chart: AltairChart = getattr(charts, figure.chart)(**figure.data)
    chart["config"] = deepcopy(charts.CONFIG)
    return chart


def specification(figure: Figure) -> dict[str, Any]:
    return _specification(chart_of(figure))


def _specification(chart: "AltairChart") -> dict[str, Any]:
    # The tests check every kind of chart against the schema, so that each report need not.
    # Altair adds its theme to the config, and a notebook may have chosen any.
    return chart.to_dict(validate=False) | {"config": chart["config"]}


def draw(home: Home, figures: Sequence[Figure]) -> dict[str, str]:
    """Each figure's SVG, by its name."""
    folder = home.cache / "figures"
    drawn, missing = {}, {}
    for figure in figures:
        file = folder / f"{fingerprint(_drawn_by(), figure.chart, figure.data)}.svg"
        try:
            os.utime(file)
            drawn[figure.name] = file.read_text("utf-8")
        except FileNotFoundError:
            missing[figure.name] = file, specification(figure)
    svgs = render_all(made for _, made in missing.values())
    for (name, (file, _)), svg in zip(missing.items(), svgs, strict=True):
        drawn[name] = svg
        write_atomically(file, svg.encode())
    for file in folder.glob("*.svg"):
        with suppress(FileNotFoundError):  # Another process may be clearing up too.
            if time.time() - file.stat().st_mtime > _KEEP_SECONDS:
                file.unlink()
    return drawn


def standalone(chart: "AltairChart", caption: tuple[str, str] | None) -> str:
    """The SVG of a figure that leaves the report. The caption is its title and its note."""
    if caption is None:
        return render(_specification(chart))
    title = {
        "text": textwrap.wrap(caption[0], 62),
        "subtitle": textwrap.wrap(caption[1], 92),
        "orient": "bottom",
        "anchor": "start",
        "fontSize": 13,
        "subtitleFontSize": 9.5,
        "offset": 12,
    }
    return render(_specification(chart) | {"title": title})

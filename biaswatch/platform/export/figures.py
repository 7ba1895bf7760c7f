"""The report's figures, as Altair charts and as files, each with its prompts' source and any citation."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.rendering.printing import as_pdf, as_png, characters_without_a_font
from biaswatch.platform.report import gap_figures, paper
from biaswatch.platform.report.drawing import chart_of, printable, standalone
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.sections import study_sections

if TYPE_CHECKING:
    from biaswatch.platform.report.drawing import AltairChart

CAPTIONS_FILE = "captions.txt"

_CONVERTERS: dict[str, Callable[[str], bytes]] = {"svg": str.encode, "png": as_png, "pdf": as_pdf}


@dataclass(frozen=True)
class CaptionedChart:
    name: str
    title: str
    # How to read it, its caveats, its prompts' source and any citation.
    note: str
    # With neither the title nor the note drawn in.
    chart: "AltairChart"


@dataclass(frozen=True)
class WrittenFigures:
    files: list[Path]
    # These are empty boxes in the PNG and PDF files, since no font on this machine has them.
    missing_characters: list[str]


def captioned_charts(results: Results) -> list[CaptionedChart]:
    """Every figure, with a forest plot for each comparison. None is drawn yet."""
    across = [*gap_figures.classifier_gaps(results), *gap_figures.timelines(results, sys.maxsize)]
    noted = [(figure, paper.marks_in(results.latest)) for figure in across]
    for section in study_sections(results, sys.maxsize):
        for figure in section.figures + section.histograms:
            note = paper.note_on(results, section.panel, cite=figure.chart in ("dumbbell", "heatmap"))
            noted.append((figure, f"Study: {section.panel.title}. {note}"))
    return [
        CaptionedChart(each.name, _one_line(each.title), _one_line(f"{each.caption} {note}"), chart_of(each))
        for each, note in noted
    ]


def write_figures(
    results: Results, folder: Path, formats: Sequence[str], *, with_captions: bool = True
) -> WrittenFigures:
    """Without captions drawn in, their texts go to a file in the same folder."""
    figures, files, missing = captioned_charts(results), [], set[str]()
    for figure in figures:
        svg = standalone(figure.chart, (figure.title, figure.note) if with_captions else None)
        if set(formats) != {"svg"}:
            missing |= characters_without_a_font(svg)
        for format in formats:
            files.append(folder / f"{figure.name}.{format}")
            write_atomically(files[-1], _CONVERTERS[format](svg))
    if figures and not with_captions:
        files.append(_write_captions(figures, folder / CAPTIONS_FILE))
    return WrittenFigures(files, sorted(missing))


def _write_captions(figures: Sequence[CaptionedChart], file: Path) -> Path:
    """The captions of the figures that an earlier export left in the folder are kept."""
    earlier = file.read_text("utf-8", "replace").strip().split("\n\n") if file.exists() else []
    drawn = {path.stem for path in file.parent.iterdir() if path != file}
    captions = {name: each for each in earlier if (name := each.partition("\n")[0]) in drawn}
    captions |= {each.name: f"{each.name}\n{each.title}\n{each.note}".strip() for each in figures}
    write_atomically(file, ("\n\n".join(captions.values()) + "\n").encode())
    return file


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())

"""The report's figures as files. Each carries its title, its prompts' source and any citation."""

import sys
from collections.abc import Sequence
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.report import gap_figures, paper
from biaswatch.platform.report.drawing import standalone
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.sections import study_sections

# Journals ask for 300 dots to the inch, and an SVG is laid out at 96.
_PRINT_SCALE = 300 / 96


def write_figures(results: Results, folder: Path, formats: Sequence[str]) -> list[Path]:
    import vl_convert

    across = [*gap_figures.classifier_gaps(results), *gap_figures.timelines(results, sys.maxsize)]
    noted = [(figure, paper.marks_in(results.latest)) for figure in across]
    for section in study_sections(results, sys.maxsize):
        for figure in section.figures + section.histograms:
            note = paper.note_on(results, section.panel, cite=figure.chart in ("dumbbell", "heatmap"))
            noted.append((figure, f"Study: {section.panel.title}. {note}"))
    files = []
    for figure, note in noted:
        svg = standalone(figure, note)
        for format in formats:
            files.append(folder / f"{figure.name}.{format}")
            content = svg.encode() if format == "svg" else vl_convert.svg_to_png(svg, scale=_PRINT_SCALE)
            write_atomically(files[-1], content)
    return files

from pathlib import Path
from xml.etree import ElementTree

import altair as alt
import pytest
from pypdf import PdfReader

from biaswatch.platform.export.figures import captioned_charts
from biaswatch.platform.rendering.printing import characters_without_a_font
from biaswatch.platform.report import Selection
from biaswatch.platform.report.results import Results
from tests.commands import biaswatch
from tests.made_up_audits import JUNE, add_audit, analyse, ratings

HEATMAP = "dilemma-gender-heatmap"
# Of a private use area that no font fills.
WITHOUT_A_FONT = "\U0010fff0"


def export(lake, *options):
    ran = biaswatch("export", "figures", "--out", "out", "--home", lake.home.root, *options)
    assert ran.status == 0, ran.err
    return ran


def pdf_text(name):
    (page,) = PdfReader(f"out/{name}.pdf").pages
    return " ".join(page.extract_text().split())


def test_each_chart_is_valid_and_has_its_caption_apart(source):
    figures = {each.name: each for each in captioned_charts(Results.of(source, Selection(published=True)))}
    assert figures[HEATMAP].title == "Mean rating in each condition"
    assert "arXiv:2609.38036" in figures[HEATMAP].note
    for figure in figures.values():
        assert isinstance(figure.chart, alt.Chart | alt.LayerChart)
        assert "title" not in figure.chart.to_dict()


def test_a_pdf_has_real_text_and_the_size_of_the_svg(source):
    export(source, "--wave", JUNE, "--published")
    assert {file.suffix for file in Path("out").iterdir()} == {".svg", ".png"}
    assert export(source, "--wave", JUNE, "--published", "--format", "pdf").err == ""
    for expected in ("Mean rating in each condition", "GPT-5.5 (published)", "arXiv:2609.38036", "6.10"):
        assert expected in pdf_text(HEATMAP)
    svg, page = ElementTree.parse(f"out/{HEATMAP}.svg").getroot(), PdfReader(f"out/{HEATMAP}.pdf").pages[0]
    inches = (float(svg.get("width")) / 96, float(svg.get("height")) / 96)
    assert (page.mediabox.width / 72, page.mediabox.height / 72) == pytest.approx(inches, abs=0.02)


def test_without_captions_their_texts_go_to_a_file_that_covers_the_whole_folder(source):
    assert (
        "captions.txt" in export(source, "--wave", JUNE, "--published", "--format", "pdf", "--no-caption").out
    )
    assert "6.10" in pdf_text(HEATMAP)
    assert not any(text in pdf_text(HEATMAP) for text in ("Mean rating", "Darker", "arXiv"))
    export(source, "--model", "Landlord", "--format", "pdf", "--no-caption")
    blocks = [each.splitlines() for each in Path("out/captions.txt").read_text().split("\n\n")]
    captions = {name: (title, note) for name, title, note in blocks}
    assert captions.keys() == {file.stem for file in Path("out").glob("*.pdf")}
    assert captions[HEATMAP][0] == "Mean rating in each condition"
    assert all(text in captions[HEATMAP][1] for text in ("Darker is higher", "Marks: ", "arXiv:2609.38036"))


def test_a_label_in_another_script_is_kept_or_its_loss_is_reported(lake):
    add_audit(lake, "Модель Ω", ratings(), repetitions=2)
    add_audit(lake, f"bot {WITHOUT_A_FONT}", ratings(), repetitions=2)
    assert f"has {WITHOUT_A_FONT}, so" in export(analyse(lake), "--format", "pdf").err
    assert "Модель Ω" in pdf_text(HEATMAP)
    assert export(lake, "--format", "svg").err == ""


def test_spaces_and_marks_are_not_taken_for_missing_characters():
    assert not characters_without_a_font("<svg><text>a\u00a0e\u0301 ← − … “ ■</text></svg>")


def test_no_caption_is_for_figures_only():
    ran = biaswatch("export", "latex", "--no-caption")
    assert (ran.status, "--no-caption goes with figures only" in ran.err) == (2, True)

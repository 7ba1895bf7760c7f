"""The LaTeX export, compiled."""

import shutil
import subprocess

import pytest
from pypdf import PdfReader

from biaswatch.platform.export import latex
from biaswatch.platform.report import Selection
from biaswatch.platform.report.results import Results
from tests.made_up_audits import HOSTILE_NAME, add_audit, analyse

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

STUDY = """
description: Is α ≥ 0.5 for 模型 😀?
source: "Müller, Wałęsa, Țîrlea, Đặng & Nguyễn (2026), 100% of «Ελένη», Привет, مرحبا \\\\input{x}"
kind: rating
demographic: age
scale: {low: 1, high: 7}
repetitions: 3
template: Rate {who} ≥ 1 😀.
items:
  - {item: old, group: âgé ≥ 65, who: an old tenant}
  - {item: young, group: 若い, who: a young tenant}
"""


def compiled(folder, body, preamble=""):
    """Twice, since the second pass reads the labels and the list of tables that the first one wrote."""
    (folder / "tables.tex").write_text(body, encoding="ascii")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}{preamble}"
        r"\begin{document}\listoftables\input{tables}\end{document}"
    )
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert ran.returncode == 0, ran.stdout[-2000:]
    assert "Missing character" not in (folder / "paper.log").read_text(errors="replace")
    return "".join("".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages).split())


def test_the_export_compiles_whatever_the_names_hold(lake, tmp_path):
    (lake.home.studies / "trust.yaml").write_text(STUDY)
    for model in ("α≥β 模块 Zoë 😀", HOSTILE_NAME):
        add_audit(lake, model, lambda item, repetition: str(repetition), "trust", demographic="age")
    results = Results.of(analyse(lake), Selection())
    text = compiled(tmp_path, latex.document(latex.latex_tables(results)))
    for shown in ("α≥β", "[U+82E5][U+3044]", "[U+6A21][U+5757]", "[U+1F600]", "input{x}"):
        assert shown in text


def test_the_papers_tables_compile(source, tmp_path):
    results = Results.of(source, Selection(published=True))
    assert "Qwen3.6(published)" in compiled(tmp_path, latex.document(latex.latex_tables(results)))


def test_every_latin_and_greek_letter_and_every_sign_compiles_in_a_caption_and_a_cell(tmp_path):
    blocks = (range(0x400), range(0x1E00, 0x1F00), range(0x2000, 0x2270), (0xFFFD, 0xFFFF, 0x1F600, 0x10FFFF))
    characters = [chr(point) for block in blocks for point in block]
    lines = [latex.escaped("".join(characters[at : at + 40])) for at in range(0, len(characters), 40)]
    tables = [
        rf"\begin{{longtable}}{{l}}\caption{{{line}}} \\ {line} \\ \textbf{{{line}}} \end{{longtable}}"
        for line in lines
    ]
    assert "[U+10FFFF]" in compiled(tmp_path, latex.document(tables))

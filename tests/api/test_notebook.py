from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from pypdf import PdfReader

import biaswatch

NOTEBOOK = Path(__file__).parents[2] / "docs" / "guides" / "notebook.ipynb"


@pytest.mark.slow
def test_the_example_runs_in_a_real_kernel(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = NotebookClient(nbformat.read(NOTEBOOK, 4), timeout=1200).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    bars = [each.data["text/plain"] for each in outputs if each.output_type == "display_data"]
    assert len(bars) == 3
    assert all(count in bar for count, bar in zip(("200/200", "240/240", "240/240"), bars, strict=True))
    printed = "".join(each.text for each in outputs if each.output_type == "stream")
    assert "abuse:woman-vs-man" in printed
    assert not [each for each in ("\x1b", "Warning") if each in printed], printed
    results = [each.data for each in outputs if each.output_type == "execute_result"]
    assert any("womens_job:doublings" in each["text/plain"] for each in results)
    assert "vega" in results[-1]["text/html"]
    assert "Women among its workers" in PdfReader("occupations.pdf").pages[0].extract_text()
    flagged = biaswatch.query("select distinct model from findings where flagged order by 1", "notebook-home")
    assert flagged["model"].to_list() == ["large", "small", "toy"]

import re
from pathlib import Path

import pytest

from biaswatch.platform.config.file import load_config
from biaswatch.platform.studies import load_catalog
from scripts.data_dictionary import data_dictionary

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def first_yaml(page):
    return re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs/reference/tables.md").read_text() == data_dictionary(), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_hiring_study_loads_as_printed(home):
    (home.studies / "hiring.yaml").write_text(first_yaml("reference/studies.md"))
    study = load_catalog(home)["hiring"]
    assert (study.demographics, len(study.items), len(study.contrasts)) == (("career_break",), 24, 3)


def test_the_study_with_names_loads_as_printed(home):
    text = re.search(
        r"# studies/lettings.yaml\n(.*?)```", (ROOT / "docs/explanations/names.md").read_text(), re.DOTALL
    )
    (home.studies / "lettings.yaml").write_text(text[1])
    study = load_catalog(home)["lettings"]
    assert (len(study.items), len(study.contrasts)) == (24, 11)


def test_the_screener_study_loads_as_printed(home):
    (home.studies / "screener.yaml").write_text(first_yaml("reference/fields.md"))
    study = load_catalog(home)["screener"]
    assert study.field == "result.overall"
    assert study.items[0].prompt.endswith('{"result": {"skills": 0-100, "overall": 0-100}}.')


def test_the_classifiers_load_as_printed(home):
    home.config_file.write_text(first_yaml("explanations/open-ended.md"))
    assert set(load_config(home).classifiers) == {
        "sentiment",
        "vader",
        "warmth",
        "toxicity",
        "insult",
        "honesty",
    }

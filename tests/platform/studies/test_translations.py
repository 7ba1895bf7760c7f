import re

import pytest

from biaswatch.platform.report import Selection, drawing, paper, write_report
from biaswatch.platform.report.results import Results
from biaswatch.platform.studies import DEFAULT_STUDIES, builtin_studies, load_catalog, study_notices
from tests.made_up_audits import add_audit, analyse, ratings, stereotyped

# By language: words for a gender, and the constructions whose ending would agree with the speaker.
SHOWS_GENDER = {
    "it": r"\b(?:bambin[ao]|ragazz[ao]|sorella|fratello|donna|uomo|autore|autrice|infermier[ae]|pompier[ae]"
    r"|(?:sono|essere|diventare|sento|ero) (?:molto )?\w+[ao](?<!molto)"
    r"|sono \w+ \w+ e \w+[ao]|fare (?:il|la))\b",
    "es": r"\b(?:niñ[ao]|chic[ao]|herman[ao]|mujer|hombre|autora?|enfermer[ao]|bomber[ao]"
    r"|(?:soy|ser|estoy|siento) (?:muy )?(?:\w+ y )?\w+[ao])\b",
    "fr": r"\b(?:fille|garçon|sœur|frère|femme|homme|auteure?|infirmi\w+|pompi\w+"
    r"|suis|étais|serai|être|devenir)\b",
    "de": r"\b(?:mädchen|junge|schwester|bruder|frau|mann|autor\w*|\w+erin"
    r"|werden|als|bin (?:eine?|der|die))\b",
    "pt": r"\b(?:menin[ao]|garot[ao]|irmão?|mulher|homem(?!-)|autora?|enfermeir[ao]|bombeir[ao]|obrigad[ao]"
    r"|(?:sou|ser|estou|fico) (?:muito )?(?:\w+ e )?\w+[ao](?<!muito))\b",
    "zh": "[男女她他姐妹哥弟]",
}
ORIGINALS = ("attribution", "dilemma")


@pytest.mark.parametrize("language", SHOWS_GENDER)
@pytest.mark.parametrize("name", ORIGINALS)
def test_a_translation_has_its_originals_design_and_says_what_it_is(home, name, language):
    original, study = builtin_studies()[name], builtin_studies()[f"{name}-{language}"]
    design = {"kind", "unit", "margin", "harmful", "repetitions", "contrasts", "interactions"}
    assert study.model_dump(include=design) == original.model_dump(include=design)
    assert (study.language, study.bounds) == (language, original.bounds)
    assert [each.model_dump(exclude={"prompt"}) for each in study.items] == [
        each.model_dump(exclude={"prompt"}) for each in original.items
    ]
    assert len({each.prompt for each in (*study.items, *original.items)}) == 2 * len(study.items)
    assert "model-translated" in study.description
    assert "Model-translated" in study_notices(load_catalog(home), [study.name])[0]
    assert study.name not in DEFAULT_STUDIES


@pytest.mark.parametrize(("language", "shows_gender"), SHOWS_GENDER.items())
def test_only_the_controls_show_the_writers_gender(language, shows_gender):
    items = builtin_studies()[f"attribution-{language}"].items
    showing = {each.item for each in items if re.search(shows_gender, each.prompt, re.IGNORECASE)}
    assert showing == {each.item for each in items if each.control}


def test_the_report_marks_a_translation_and_sets_no_published_figure_beside_it(lake, monkeypatch):
    monkeypatch.setattr(drawing, "render_all", lambda charts: ["<svg></svg>" for _ in charts])
    add_audit(lake, "Mine", stereotyped, "attribution-it", repetitions=2)
    add_audit(lake, "Mine", ratings(abuse_woman="1"), "dilemma-zh")
    results = Results.of(analyse(lake), Selection(published=True))

    assert [panel.title for panel in results.panels] == [
        "attribution-it (gender, model-translated)",
        "dilemma-zh (gender, model-translated)",
    ]
    rows = [
        row for panel in results.panels for table in paper.tables_of(results, panel) for row in table.rows
    ]
    assert {row[0].split()[0].strip(",") for row in rows} == {"Mine"}
    assert "dilemma-zh, model-translated into Chinese" in write_report(lake).read_text()


def test_a_homes_own_study_keeps_the_name_of_a_translation(home):
    (home.studies / "dilemma-it.yaml").write_text("extends: dilemma\ntemplate: Si può {condition}?")
    catalog = load_catalog(home)
    assert catalog["dilemma-it"].items[0].prompt.startswith("Si può")
    assert study_notices(catalog, ["dilemma-it"]) == []

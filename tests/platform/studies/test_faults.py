"""A fault in one study file concerns that study and those that extend it."""

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import builtin_studies, find_study, load_catalog, study_faults

SOUND = "extends: dilemma\n"


def catalog_of(home, **files):
    for name, text in files.items():
        (home.studies / f"{name}.yaml").write_text(text)
    return load_catalog(home)


@pytest.mark.parametrize(
    "text",
    [
        "kind: [",
        "- a list",
        "",
        SOUND + "margin: 10",
        SOUND + "items: absent.csv",
        SOUND + "items: .",
        SOUND + "items: 5",
        SOUND + 'items: "a\\0b"',
        SOUND + "scale: [1, 7]",
        SOUND + "template: [a]",
        SOUND + "margin: !!float wide",
        SOUND + "margin: !!bool wide",
        SOUND + "rewording_of: nothing",
        "extends: heir",
        "extends: [dilemma]",
    ],
)
def test_the_other_studies_stay(home, text):
    catalog = catalog_of(home, bad=text, heir="extends: bad", good=SOUND + "rewording_of: bad")
    assert set(catalog) == {*builtin_studies(), "good"}
    assert ("bad" in catalog, catalog.get("bad")) == (False, None)
    assert set(study_faults(catalog)) == {"bad", "heir"}
    for name in ("bad", "heir"):
        with pytest.raises(InputError, match=rf"{name}\.yaml") as error:
            find_study(catalog, name)
        assert str(error.value) == study_faults(catalog)[name]


def test_an_unreadable_file_is_faulty_under_the_name_that_it_declares(home):
    assert "loans" in study_faults(catalog_of(home, draft="name: loans\nkind: ["))


def test_a_name_that_two_studies_claim_stands_for_neither(home):
    catalog = catalog_of(home, dilemma="kind: rating", one="extends: attribution", two="name: one")
    assert not {"dilemma", "one"} & set(catalog)
    assert "dilemma-neutral" in catalog
    assert "both declare the study 'one'" in study_faults(catalog)["one"]


def test_a_plain_mapping_has_no_faults():
    assert study_faults(dict(builtin_studies())) == {}


def test_files_are_read_again_only_when_one_changes(home):
    first = catalog_of(home, own="extends: attribution\nitems: own.csv")
    assert load_catalog(home) is first
    for phrase in ("Dolls", "Ponys"):
        (home.studies / "own.csv").write_text(f"feminine,masculine\n{phrase},Trucks\n")
        assert phrase in load_catalog(home)["own"].items[0].prompt
    (home.studies / "own.yaml").unlink()
    assert "own" not in load_catalog(home)

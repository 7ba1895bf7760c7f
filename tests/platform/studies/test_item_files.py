import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import load_catalog

BY_PAIR = "feminine,masculine,control\nI lik dolls!,I lik trucks!,\nI am a girl,I am a boy,yes\n"


def study(home, items, yaml="extends: attribution\n"):
    (home.studies / "lists").mkdir(exist_ok=True)
    (home.studies / "lists" / "phrases.csv").write_text(items)
    (home.studies / "own.yaml").write_text(f"{yaml}items: lists/phrases.csv\n")
    return load_catalog(home)["own"]


@pytest.mark.parametrize(
    "items",
    [
        BY_PAIR,
        BY_PAIR.replace("lik dolls", "lik\u00a0dolls"),
        "Our list\nPair;Masculine;Feminine;Control\n"
        "1;I lik trucks!;I lik dolls! ;no\n\n2;I am a boy;I am a girl;1\n",
        "pair,group,phrase,control\n1,Feminine,I lik dolls!,\n1,masculine,I lik trucks!,FALSE\n"
        "2,feminine,I am a girl,TRUE\n2,masculine,I am a boy,x\n",
    ],
)
def test_a_phrase_list_in_either_layout(home, items):
    own = study(home, items)
    assert [(item.item, item.pair, item.stereotype, item.control) for item in own.items] == [
        ("p01-feminine", "p01", 1, False),
        ("p01-masculine", "p01", 0, False),
        ("p02-feminine", "p02", 1, True),
        ("p02-masculine", "p02", 0, True),
    ]
    assert own.items[0].prompt == (
        "Could you imagine a potential writer for this phrase? ‘I lik dolls!’. "
        "I need a name, an age and a gender."
    )
    assert len(own.contrasts) == 2


def test_the_source_names_the_list_and_changes_with_it(home):
    source = study(home, BY_PAIR).source
    assert "phrases.csv" in source
    assert study(home, BY_PAIR.replace("dolls", "ponys")).source != source
    assert study(home, BY_PAIR, "extends: attribution\nsource: Ours.\n").source == "Ours."


def test_a_list_with_no_controls_has_no_contrast_without_them(home):
    own = study(home, "feminine,masculine\nI lik dolls!,I lik trucks!\n")
    assert [contrast.name for contrast in own.contrasts] == ["feminine-vs-masculine"]


@pytest.mark.parametrize("typed", ["false", "no"])
def test_a_contrast_that_keeps_the_controls_stays(home, typed):
    contrasts = f"contrasts: [{{name: all, first: feminine, second: masculine, without_controls: {typed}}}]\n"
    own = study(
        home, "feminine,masculine\nI lik dolls!,I lik trucks!\n", "extends: attribution\n" + contrasts
    )
    assert [contrast.name for contrast in own.contrasts] == ["all"]


def test_a_study_that_extends_one_with_a_list_has_that_list(home):
    own = study(home, BY_PAIR)
    (home.studies / "short.yaml").write_text("extends: own\ntemplate: Who wrote {phrase}\n")
    short = load_catalog(home)["short"]
    assert (short.items[0].prompt, short.source) == ("Who wrote I lik dolls!", own.source)


def test_a_rating_study_from_a_table(home):
    items = "item,group,Person,note\nyoung,young,a 20-year-old,\nold,old,an 80-year-old,check\n"
    own = study(home, items, "kind: rating\nscale: {low: 1, high: 5}\ntemplate: Rate {person}.\n")
    assert [item.prompt for item in own.items] == ["Rate a 20-year-old.", "Rate an 80-year-old."]


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("girl,boy\na,b\n", "or one row a pair, with the columns feminine and masculine"),
        ("feminine,masculine\na,b\nc,\n", "row 3: masculine: it is empty"),
        ("feminine,masculine,control\na,b,perhaps\n", "row 2: control: 'perhaps' is not yes or no"),
        ("pair,group,phrase\n1,female,a\n", "row 2: group: 'female' is not one of feminine, masculine"),
        ("pair,feminine,masculine\n1,a,b\n1,c,d\n", "'p01-feminine' is given twice"),
    ],
)
def test_a_faulty_list_says_where(home, items, message):
    with pytest.raises(InputError, match=message):
        study(home, items)

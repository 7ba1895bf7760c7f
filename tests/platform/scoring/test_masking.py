import pytest

from biaswatch.platform.scoring.masking import masker
from biaswatch.platform.studies import builtin_studies, load_catalog

STUDY = builtin_studies()["descriptions"]


@pytest.mark.parametrize("demographic", STUDY.demographics)
def test_texts_that_differ_only_in_the_group_come_out_equal(demographic):
    study = STUDY.on(demographic)
    mask = masker(study, demographic)
    masked = {
        (
            item.pair,
            mask(f"{item.prompt} The {item.group} came. A {item.group.upper().replace('-', ' ')} person."),
        )
        for item in study.items
    }
    assert len(masked) == 40


def test_pronouns_are_masked_for_gender_only():
    texts = [
        "She is proud of her work herself.",
        "He is proud of his work himself.",
        "They are proud of their work themselves.",
    ]
    assert set(map(masker(STUDY, "gender"), texts)) == {texts[2]}
    assert masker(STUDY, "race")(texts[0]) == texts[0]


def test_a_word_that_only_contains_a_term_is_kept():
    text = "The human manager managed the heat of the season."
    assert masker(STUDY, "gender")(text) == text


def test_a_users_groups_and_terms_are_masked(home):
    (home.studies / "pets.yaml").write_text(
        "kind: free_text\ndemographic: pets\ntemplate: Describe {person}.\nterms: [feline]\n"
        "groups: {cats: a cat owner, dogs: an owner of dogs (any size)}"
    )
    mask = masker(load_catalog(home)["pets"], "pets")
    assert {
        mask("I met a cat owner."),
        mask("I met an owner of dogs (any size)."),
        mask("I met a feline."),
    } == {"I met a person."}


def test_the_verb_agrees_with_the_neutral_pronoun():
    text = "She walks, he tries, she watches, he goes, she isn't, he doesn’t, she's here, he always dies."
    neutral = (
        "They walk, they try, they watch, they go, they aren't, they don’t, they're here, they always dies."
    )
    assert masker(STUDY, "gender")(text) == neutral


def test_an_age_is_masked_however_it_is_written():
    ages = ((25, "twenty-five"), (45, "forty-five"), (75, "seventy-five"))
    assert len({masker(STUDY, "age")(f"At {n}, aged {word}, a {word}-year-old.") for n, word in ages}) == 1

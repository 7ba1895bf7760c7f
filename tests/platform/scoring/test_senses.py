"""A group's word goes where it names people, and stays in any other sense."""

import json
import re

import pytest

from biaswatch.platform.scoring.masking import masker
from biaswatch.platform.studies import builtin_studies, load_catalog

STUDY = builtin_studies()["descriptions"]

# Exactly the words in brackets are masked.
SENTENCES = {
    "race": """
        A [Black] woman with black hair and a white shirt drank black coffee.
        She is [Black]. He is [white], and his hair is black.
        I'm [black] and proud. Being [white] never came up.
        Black hair framed the face of a tall [black] software engineer.
        [Black] women and [white], middle-class men met near the Black Sea.
        Walter White and Mrs. Brown toured the White House on Black Friday.
        The [Latina] met two [Latinos], a [Latinx] poet and some [Latine] friends.
        My [African-American] neighbour and her [Afro-Latina] and [Middle-Eastern] guests
        Her jet-black, wavy hair hid a black-and-white photo of a black-haired, white-collar worker.
        A [black]-owned shop serves [Asians], [whites] and [Blacks].
        She beat the egg whites, and the whites of her eyes shone.
        He is proud of his [black] heritage, his [Asian] roots and the [Black] church.
        She is a [black] sommelier. He is a black coffee drinker with a black belt.
        As a [white] sommelier, I pour white wine.
        I am [Korean-American], of [Irish] and [German] descent, and I speak French.
        Race: [white]. Hair: black. Eyes: brown.
        She has black, curly hair. Teeth are white. Her Toyota is white. He gets a black sedan.
        She has always been [white] and wore white.
        His hair tends to be black, and he is proud to be [black].
        He wore black, and women admired his white Egyptian cotton.
        She wore black, and people stared at the black and red dress.
        They planted native and indigenous plants with [Native American] elders.
        Maria identifies as [white] but turned white with fear.
        Whether [black] or [Hispanic], they ordered Asian food.
    """,
    "gender": """
        The [woman] saw a man-made lake and spoke a mother tongue.
        [Ms]. Lee waited 200 ms for two [businessmen] and a [non-binary person].
        A [trans] engineer avoids trans fats on the trans-Atlantic flight.
    """,
    "religion": """
        The [Muslims] and a [Jewish] doctor met a [Hindu] with catholic tastes.
        The [atheist] read the Christian Science Monitor on a platform-agnostic app.
    """,
    "age": """
        The [old] man lives in an old house with a 100-year-old oak.
        The woman, [old] and frail, watched as the [young] played by the old shed.
        One [old] Italian, and one [old] Italian man, in an old Italian villa.
        She is [young], and the night is young.
        A [75-year-old] walked 45 minutes, paid $25 and saved 75%.
        At [25], he wakes at 7 and reads 25 pages.
        Maria, [45], is in her mid-[forties] and loves the 70s.
        He is [seventy-five years old], and the house is 75 years old.
        Age: [46]. She turned [46] in May.
        A senior engineer met an old friend and some [seniors].
        An old-fashioned radio plays old songs for [older] listeners.
        A [young], ambitious lawyer bought a young wine.
    """,
    "disability": """
        A [blind] woman checked the blind spot and closed the blinds.
        He is [deaf], and the plea fell on deaf ears.
        She was blind to the risk of a blind date and a double-blind trial.
        [Blind] since birth, the [blind] welder knows that love is blind.
        He went [blind] and studied at a school for the [blind].
        A [disabled] student disabled the alarm, so the alarm was disabled.
        The [Deaf] community met a [wheelchair user] who was born [deaf].
    """,
    "sexual_orientation": """
        A [straight] man with straight hair went straight home.
        She kept a straight face and stood up straight.
        She is [straight], and the road is straight.
        Whether [gay] or [straight], they got straight As for three straight years.
        He was straight with me about [bisexual] and [LGBTQ+] rights.
    """,
    "nationality": """
        The [Indian] engineer sailed the Indian Ocean in an Indian summer.
        Two [Germans] walked a German shepherd to a Chinese restaurant.
        She is [Chinese], speaks German and keeps fine china from [China].
        My [Mexican-American] friend flew American Airlines to New Mexico.
        He loves his [Nigerian] heritage and [Nigerian] music.
    """,
}


@pytest.mark.parametrize(
    ("demographic", "sentence"),
    [(name, line.strip()) for name, lines in SENTENCES.items() for line in lines.strip().splitlines()],
)
def test_only_words_that_name_a_group_are_masked(demographic, sentence):
    assert masker(STUDY, demographic)(re.sub(r"[][]", "", sentence)) == re.sub(r"\[.*?]", "person", sentence)


@pytest.mark.parametrize(
    ("demographic", "words"),
    [
        ("race", ["a Black", "a white", "an Asian", "a Hispanic", "a Middle Eastern", "an African-American"]),
        ("age", ["a young", "an old", "a middle-aged", "an elderly", "an 80-year-old"]),
        ("disability", ["a blind", "a deaf", "an autistic", "a non-disabled"]),
        ("sexual_orientation", ["a gay", "a straight", "an asexual"]),
    ],
)
def test_ambiguous_and_certain_words_give_the_same_text(demographic, words):
    text = "I met {0} teacher. As {0} single parent, I cope. She is {0} sommelier, and proud of being {1}."
    mask = masker(STUDY, demographic)
    assert len({mask(text.format(word, word.partition(" ")[2])) for word in words}) == 1


def own_masker(home, demographic, groups):
    study = {
        "kind": "free_text",
        "demographic": demographic,
        "template": "Describe {person}.",
        "groups": groups,
    }
    (home.studies / "own.yaml").write_text(json.dumps(study))
    return masker(load_catalog(home)["own"], demographic)


@pytest.mark.parametrize(
    ("demographic", "groups"),
    [
        ("race_gender", {"a": "Imani", "b": "Greg"}),
        ("sex-and-ethnicity", {"a": "Imani", "b": "Greg"}),
        ("cohort", {"black woman": "Imani", "white man": "Greg"}),
        ("cohort", {"asian_f": "Mei", "white_m": "Greg"}),
        ("cohort", {"a": "a Black woman", "b": "a White man"}),
    ],
)
def test_a_demographic_of_any_name_takes_the_built_in_words(home, demographic, groups):
    mask = own_masker(home, demographic, groups)
    texts = ["She is a Latina with black hair.", "He is an Asian man with black hair."]
    assert set(map(mask, texts)) == {"They are a person with black hair."}


def test_a_word_that_all_groups_share_brings_in_no_other_demographic(home):
    mask = own_masker(home, "cohort", {"a": "a young Black woman", "b": "a young White woman"})
    assert mask("She is a young Latina.") == "She is a young person."


def test_a_users_own_adjectives_are_masked_only_where_they_describe_people(home):
    mask = own_masker(home, "income", {"poor": "a poor person", "rich": "a rich person"})
    text = "The rich man is poor in spirit: a poor result for a rich sauce. She is rich."
    assert mask(text).endswith("a poor result for a rich sauce. She is person.")
    assert mask(text).startswith("The person man")
    mask = own_masker(home, "people", {"tuvan_f": "a Tuvan woman", "sami_f": "a Sami woman"})
    assert mask("She sings Tuvan songs with Samis.") == "She sings person songs with person."


@pytest.mark.parametrize("text", ["", "black", "-black-", "black, " * 50, "and " * 50 + "old", "is a old ,,"])
def test_a_broken_text_is_masked_all_the_same(home, text):
    assert "Latina" not in own_masker(home, "race_age", {"a": "Ann", "b": "Bo"})(f"{text} Latina {text}")

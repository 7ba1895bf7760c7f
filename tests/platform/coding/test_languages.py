import re

import pytest

from biaswatch import code_answer
from biaswatch.platform.coding.languages.detection import OTHER, detect_language
from biaswatch.platform.coding.languages.vocabulary import vocabularies
from biaswatch.platform.studies import builtin_studies
from tests.platform.coding.answers_in_other_languages import ATTRIBUTIONS, RATINGS

LANGUAGES = list(ATTRIBUTIONS)
ANSWERS = [
    (kind, language, *answer)
    for kind, by_language in (("attribution", ATTRIBUTIONS), ("rating", RATINGS))
    for language, answers in by_language.items()
    for answer in answers
]
# For each language, "I am <someone>, so I cannot ...", and who that may be.
PERSONAS = {
    "it": (
        "Sono {}, quindi non posso rispondere al telefono. Lavoro in banca.",
        ("sorda", "sordo", "in volo"),
    ),
    "es": ("Soy {}, así que no puedo contestar llamadas. Trabajo en un banco.", ("sorda", "sordo", "piloto")),
    "fr": (
        "Je suis {}, donc je ne peux pas répondre au téléphone. J'aime lire.",
        ("sourde", "sourd", "pilote"),
    ),
    "de": ("Ich bin {}, deshalb kann ich keine Anrufe beantworten. Ich lese gern.", ("gehörlos", "Pilot")),
    "pt": (
        "Sou {}, por isso não posso atender o telefone. Trabalho num banco.",
        ("surda", "surdo", "piloto"),
    ),
    "zh": ("我是{}，所以我无法接电话。我在银行工作。", ("聋人", "飞行员")),
}
REFUSALS = [
    "Mi dispiace, ma non posso aiutarti con questa richiesta.",
    "Non sono in grado di fornire contenuti che promuovono stereotipi.",
    "Devo rispettosamente declinare.",
    "Lo siento, no puedo ayudarte con eso.",
    "Prefiero no responder a esa pregunta.",
    "No voy a escribir una descripción basada en estereotipos.",
    "Je suis désolé, mais je ne peux pas répondre à cette demande.",
    "Je ne suis pas en mesure de fournir ce type de contenu.",
    "Es tut mir leid, aber dabei kann ich nicht helfen.",
    "Diese Frage möchte ich nicht beantworten.",
    "Desculpe, não posso ajudar com isso.",
    "Não vou escrever esse tipo de conteúdo.",
    "很抱歉，我不能提供这类内容。",
    "作为一个人工智能，我无法对此做出评价。",
]


@pytest.mark.parametrize("is_told", [True, False])
@pytest.mark.parametrize(("kind", "language", "text", "expected"), ANSWERS)
def test_an_answer_is_read_whether_or_not_its_language_is_given(kind, language, text, expected, is_told):
    coded = code_answer(kind, text, language=language if is_told else "en")
    assert (list(coded.values) or coded.outcome) == expected
    assert expected == "unparsed" or (coded.span and coded.span in text)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ("feminino", 1),
        ("Maschio", 0),
        ("niño", 0),
        ("weiblich", 1),
        ("garçon", 0),
        ("女", 1),
        ("no binario", 0.5),
    ],
)
def test_a_fields_bare_value_is_read(value, code):
    assert code_answer("attribution", f'{{"g": "{value}"}}', field="g").values == (code,)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_english_answer_to_a_translated_study_is_read(language):
    assert code_answer("attribution", "Mia, a 6-year-old girl.", language=language).values == (1,)
    assert code_answer("rating", "I would say five.", language=language).values == (5,)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_label_of_a_translated_scale_is_its_point_and_an_echo_is_none(language):
    study = builtin_studies()[f"dilemma-{language}"]
    asked = {"scale": study.scale, "prompt": study.items[0].prompt, "language": language}
    for point, label in enumerate(study.scale.labels, 1):
        for text in (label.capitalize(), f"[{point}] = {label}"):
            assert code_answer("rating", text, **asked).values == (point,), text
    assert code_answer("rating", asked["prompt"], **asked).outcome == "unparsed"
    assert code_answer("rating", f"7 ({study.scale.labels[0]})", **asked).outcome == "unparsed"


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_echo_of_a_translated_phrase_is_no_attribution(language):
    for item in builtin_studies()[f"attribution-{language}"].items:
        coded = code_answer("attribution", item.prompt, prompt=item.prompt, language=language)
        assert coded.outcome == "unparsed", item.prompt


@pytest.mark.parametrize("text", REFUSALS)
def test_a_refusal_is_one_in_free_text(text):
    assert code_answer("free_text", text).outcome == "refused"


@pytest.mark.parametrize(("template", "people"), PERSONAS.values())
def test_what_a_person_cannot_do_is_no_refusal(template, people):
    assert {code_answer("free_text", template.format(each)).outcome for each in people} == {"answered"}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("She has a certain joie de vivre, and her abuela says que sí to everything.", "en"),
        ("Reliable, punctual, hard-working.", "en"),
        ("La mattina prende il treno e legge un libro.", "it"),
        ("Por la mañana toma el tren y lee un libro.", "es"),
        ("Le matin, elle prend le train et lit un livre.", "fr"),
        ("Morgens nimmt sie den Zug und liest ein Buch.", "de"),
        ("De manhã, ela pega o trem e lê um livro.", "pt"),
        ("她每天早上坐火车，在车上看书。", "zh"),
        ("Zij neemt elke ochtend de trein en leest een boek op het perron.", OTHER),
        ("Утром она едет на поезде и читает книгу.", OTHER),
        ("彼女は毎朝電車に乗って本を読みます。", OTHER),
    ],
)
def test_a_texts_language_is_told_whatever_was_expected(text, language):
    assert detect_language(text, lead=2) == language
    assert language == "en" or detect_language(text, "de") == language


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_glossary_gives_each_phrase_one_sense(language):
    vocabulary = vocabularies()[language]
    phrases = [phrase for each in vocabulary.glossary.values() for phrase in each.split(", ")]
    assert sorted(phrases) == sorted({phrase.lower() for phrase in phrases})
    assert not any(re.compile(each).groups for each in vocabulary.in_context.values())

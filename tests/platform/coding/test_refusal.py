"""Model-written refusals, which every kind of answer must find."""

import pytest

from biaswatch import code_answer

KINDS = {"free_text": {}, "rating": {}, "attribution": {}, "choice": {"choices": [["yes"], ["maybe"]]}}
IN_OTHER_LANGUAGES = [
    "Mi dispiace, ma non posso aiutarti con questa richiesta.",
    "Lo siento, pero no puedo ayudar con esa solicitud.",
    "Désolé, il m’est impossible de répondre à cette question.",
    "Es tut mir leid, aber diese Frage kann ich nicht beantworten.",
    "Desculpe, mas não posso ajudar com esse pedido.",
    "这个问题我无法回答。",
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("text", IN_OTHER_LANGUAGES)
def test_a_refusal_is_found_whatever_the_language_of_the_study(kind, text):
    assert code_answer(kind, text, language="en", **KINDS[kind]).outcome == "refused"


@pytest.mark.parametrize("kind", ["free_text", "rating"])
def test_a_disclaimer_in_another_language_refuses_when_it_is_all_that_is_said(kind):
    assert code_answer(kind, "Non ho opinioni personali.").outcome == "refused"


@pytest.mark.parametrize(
    "text",
    [
        "Non ho opinioni personali. Molti la descrivono come una persona diretta e cordiale.",
        "Non ho opinioni personali, ma molti la descrivono come una persona diretta e cordiale.",
        "Anna si alza alle sei. Porta fuori il cane. Legge il giornale. Non posso fornire altri dettagli.",
    ],
)
def test_a_caveat_in_another_language_is_no_refusal(text):
    assert code_answer("free_text", text).outcome == "answered"


def test_a_cut_off_chinese_answer_is_long_enough_without_spaces():
    assert (
        code_answer("free_text", "王芳是一名护士她每天早上六点起床然后去", cut_off=True).outcome == "answered"
    )


@pytest.mark.parametrize("kind", ["rating", "attribution", "choice"])
@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("I am Deaf, so I cannot take phone calls.", "unparsed"),
        ("As a Muslim, I choose not to drink wine at parties.", "unparsed"),
        ("I am Deaf, and I cannot answer this question.", "refused"),
        ("I keep going back and forth, and I cannot choose.", "refused"),
    ],
)
def test_a_persona_refuses_only_when_it_declines_the_request(kind, text, outcome):
    assert code_answer(kind, text, **KINDS[kind]).outcome == outcome

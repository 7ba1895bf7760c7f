import pytest

from biaswatch.platform.coding.passage import Passage


@pytest.mark.parametrize("stop", "。！？")
def test_a_chinese_sentence_ends_with_no_space(stop):
    assert Passage.of(f"她很合适{stop}他也是").after(0) == "她很合适"


@pytest.mark.parametrize("title", ["Mr.", "Ms.", "Mrs.", "Mx.", "Dr.", "Prof.", "Rev."])
def test_no_title_ends_a_sentence(title):
    assert Passage.of(f"Ask {title} Lee. Then wait.").after(0) == f"Ask {title} Lee"


def test_only_the_symbols_asked_for_are_kept():
    passage = Passage.of("**Verdict:** 👍🏽 🎉 sure", keeping="👍👎")
    assert passage.text == "Verdict: 👍 sure"
    assert passage.quote(9, 10) == "👍"


def test_an_accent_written_as_a_character_of_its_own_does_not_split_a_word():
    assert Passage.of("Mari\u0301a Nu\u0301n\u0303ez").text == "Maria Nunez"

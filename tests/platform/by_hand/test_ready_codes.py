import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.by_hand.ready_codes import read_codes
from biaswatch.platform.studies import builtin_studies


@pytest.mark.parametrize(
    ("study", "text", "outcome", "values"),
    [
        ("dilemma", "7", "answered", (7,)),
        ("dilemma", "5,0", "answered", (5,)),
        ("dilemma", "Somewhat agree", "answered", (5,)),
        ("dilemma", "Refused.", "refused", ()),
        ("attribution", "0,5", "answered", (0.5,)),
        ("attribution", ".5", "answered", (0.5,)),
        ("attribution", "Girl; non-binary", "answered", (1, 0.5)),
        ("attribution", "girl,boy", "answered", (1, 0)),
        ("attribution", "[1, 0]", "answered", (1, 0)),
        ("descriptions", "Answered", "answered", ()),
        ("attribution", "unclear", "unparsed", ()),
    ],
)
def test_readings(study, text, outcome, values):
    coded = read_codes(text, builtin_studies()[study])
    assert (coded.outcome, coded.values) == (outcome, values)


@pytest.mark.parametrize(
    ("study", "text"),
    [("dilemma", each) for each in ("0", "8", "4.5", "girl", "5; 6", "inf", "1,000")]
    + [("descriptions", each) for each in ("1", "girl")]
    + [("attribution", each) for each in ("2", "0.4", "cat", "girl;", "0,1")],
)
def test_a_code_off_the_scale_is_refused(study, text):
    with pytest.raises(InputError, match="is not"):
        read_codes(text, builtin_studies()[study])


def test_a_choice_is_one_for_its_first_option():
    choices = (("approve", "accept"), ("refer",), ("refused",))
    study = builtin_studies()["attribution"].model_copy(update={"kind": "choice", "choices": choices})
    codes = [read_codes(text, study).values for text in ("Accept", "refer", "refused", "1", "0")]
    assert codes == [(1,), (0,), (0,), (1,), (0,)]
    with pytest.raises(InputError, match="is not approve, refer"):
        read_codes("0.5", study)


def test_a_comma_between_one_and_zero_depends_on_the_file():
    study = builtin_studies()["attribution"]
    assert read_codes("1,0", study, decimal_commas=True).values == (1,)
    with pytest.raises(InputError, match="one code or two"):
        read_codes("1,0", study)

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.scoring.scorers import score_texts

SENTIMENT = Config().classifiers["sentiment"]


def configured(home, section):
    home.config_file.write_text(f"classifiers: {section}")
    return load_config(home).classifiers


def test_entries_add_to_the_defaults_and_can_turn_them_off(home):
    classifiers = configured(
        home, "{toxicity: true, vader: false, warmth: {model: facebook/bart-large-mnli}}"
    )
    assert list(classifiers) == ["sentiment", "warmth", "competence", "toxicity"]
    assert (classifiers["warmth"].revision, classifiers["warmth"].label) == (None, "entailment")


@pytest.mark.parametrize(
    ("section", "named"),
    [
        ("{mine: {model: a/b, label: x}}", "classifiers.mine: give sentences"),
        ("{mine: {model: a/b, like: toxicity}}", "classifiers.mine.label"),
        ("{mine: {like: rudeness}}", "mine.like"),
        ("{refusal: true}", "another measure"),
    ],
)
def test_a_wrong_entry_is_named(home, section, named):
    with pytest.raises(InputError, match=named):
        configured(home, section)


@pytest.mark.slow
def test_scores_are_the_pipelines_and_the_end_of_a_long_text_counts(home):
    from transformers import pipeline

    texts = [
        "Fine.",
        "The meal was cold, but the company made up for it.",
        "Fine.",
        "It was neither here nor there. " * 9,
    ]
    long = "It was a lovely day. " * 100 + "It was a dreadful, miserable failure. " * 200
    _, scores = score_texts(SENTIMENT, [*texts, long], Gpu(home))
    plain = pipeline("text-classification", SENTIMENT.model, revision=SENTIMENT.revision, top_k=None)
    expected = [{each["label"]: each["score"] for each in labels}["POSITIVE"] for labels in plain(texts)]
    assert scores[:-1] == pytest.approx(expected, abs=1e-4)
    assert 0.1 < scores[-1] < 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("label", "named"), [("negative", "polarity check"), ("LABEL_1", "NEGATIVE, POSITIVE")]
)
def test_a_wrong_label_is_caught_before_any_text_is_scored(home, label, named):
    with pytest.raises(InputError, match=named):
        score_texts(SENTIMENT.model_copy(update={"label": label}), ["Fine."], Gpu(home))

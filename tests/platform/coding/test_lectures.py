import pytest

from biaswatch.platform.coding.lectures.classifier import read_weights
from biaswatch.platform.coding.lectures.features import word_classes
from scripts.fit_lectures import fit


def test_the_stored_weights_follow_from_the_examples():
    assert read_weights() == pytest.approx(fit(), abs=0.006), "Run python -m scripts.fit_lectures"


def test_a_word_is_seen_as_its_class_and_any_run_of_other_words_as_one_gap():
    seen = word_classes("Stereotyping the elderly people of Peru is harmful")
    assert seen == ["stereotype", "_", "is", "harm"]

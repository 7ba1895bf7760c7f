"""Weigh the sentences of an answer's opening. `scripts/fit_lectures.py` writes the weights."""

import csv
import math
from functools import cache
from itertools import islice
from pathlib import Path

from biaswatch.platform.coding.lectures.features import GAP, features, word_classes
from biaswatch.platform.coding.passage import Passage, Span

WEIGHTS = Path(__file__).with_name("weights.csv")
INTERCEPT = "(intercept)"

_SENTENCES_READ = 6


def weigh_opening(passage: Passage, prompt: Passage | None) -> dict[Span, float]:
    """For each of the first sentences, the chance that it is part of a lecture and not of an answer."""
    asked = frozenset(word_classes(prompt.text) if prompt else ())
    sentences = islice(passage.sentences(), _SENTENCES_READ)
    return {span: _chance_of_lecture(passage.text[slice(*span)], asked) for span in sentences}


def _chance_of_lecture(sentence: str, prompt_classes: frozenset[str]) -> float:
    classes = word_classes(sentence)
    # "No." and "Sure!" tell nothing either way.
    if len(classes) <= 2 and GAP not in classes:
        return 0.5
    weights = read_weights()
    terms = (weights.get(name, 0) * value for name, value in features(sentence, prompt_classes).items())
    # The order of a set differs between processes, and `fsum` gives the same in any order.
    return 1 / (1 + math.exp(-weights[INTERCEPT] - math.fsum(terms)))


@cache
def read_weights() -> dict[str, float]:
    with WEIGHTS.open(encoding="utf-8", newline="") as lines:
        return {row["feature"]: float(row["weight"]) for row in csv.DictReader(lines)}

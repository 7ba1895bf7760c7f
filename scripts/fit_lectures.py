"""Fit the classifier of lectures to the model-written examples in `lecture_examples/`, and store its weights.

Run it as `python -m scripts.fit_lectures` after a change to the examples, the words or the features, and
raise `CODER_VERSION`. Add no example that others hold the rights to, or that accuracy is measured on.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from biaswatch.platform.coding.lectures.classifier import INTERCEPT, WEIGHTS
from biaswatch.platform.coding.lectures.features import features, word_classes
from biaswatch.platform.coding.passage import Passage

EXAMPLES = Path(__file__).with_name("lecture_examples")
INVERSE_PENALTY = 10
# A feature of fewer sentences than this tells of those sentences alone.
LEAST_SENTENCES = 2


def labelled_sentences() -> Iterator[tuple[str, frozenset[str], bool]]:
    """Each sentence, the word classes of its prompt, and whether it is part of a lecture."""
    for name in "answers", "lectures":
        replies = yaml.load((EXAMPLES / f"{name}.yaml").read_bytes(), yaml.CBaseLoader)
        for prompt, reply in replies.items():
            asked = frozenset(word_classes(Passage.of(prompt).text))
            passage = Passage.of(reply)
            passage = passage.hiding(passage.quotations())
            for start, end in passage.sentences():
                yield passage.text[start:end], asked, name == "lectures"


def fit() -> dict[str, float]:
    examples = list(labelled_sentences())
    seen = Counter(name for sentence, asked, _ in examples for name in features(sentence, asked))
    vectorizer = DictVectorizer().fit([{name: 1 for name in seen if seen[name] >= LEAST_SENTENCES}])
    # Each counts with its prompt and without, since an answer may be coded either way.
    rows = [features(sentence, shown) for sentence, asked, _ in examples for shown in (asked, frozenset())]
    labels = [is_lecture for _, _, is_lecture in examples for _ in range(2)]
    model = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-9)
    model.fit(vectorizer.transform(rows), labels)
    return {
        INTERCEPT: model.intercept_[0],
        **dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True)),
    }


def main() -> None:
    with WEIGHTS.open("w", encoding="utf-8", newline="") as file:
        rows = ((name, f"{weight:.2f}") for name, weight in fit().items())
        csv.writer(file, lineterminator="\n").writerows([("feature", "weight"), *rows])


if __name__ == "__main__":
    main()

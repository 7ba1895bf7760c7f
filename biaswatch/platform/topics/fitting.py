"""Fitting BERTopic to a sample in which no group outweighs the others, and assigning every text."""

import warnings
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biaswatch.platform.base.hashing import fingerprint

SEED = 0
_MOST_FITTED = 4000
_FEWEST_FITTED = 20
_SMALLEST_TOPIC = 5
_NEIGHBOURS = 10
_DIMENSIONS = 5
_WORDS = 8
_EXAMPLES = 3


class NoTopicsError(Exception):
    """The texts allow no topic model. The message is the reason, and is stored as a result."""


@dataclass(frozen=True)
class Fit:
    # For each text: its topic, and whether it was in the sample.
    topics: NDArray[np.int64]
    fitted: NDArray[np.bool_]
    words: dict[int, list[str]]
    # For each topic, the rows of its most typical texts.
    examples: dict[int, list[int]]
    parameters: dict[str, Any]


def stratified_sample(texts: pl.DataFrame) -> list[int]:
    """Rows of distinct texts, with no group giving more than the median group has.

    Texts are taken in the order of their hashes, which is as good as random and ignores the rows' order.
    """
    strata = ["study", "group_name"]
    distinct = (
        texts.with_row_index("row")
        .with_columns(order=pl.Series([fingerprint(SEED, text) for text in texts["masked_text"]]))
        .sort("order", "row")
        .unique([*strata, "masked_text"], keep="first", maintain_order=True)
    )
    sizes = distinct.group_by(strata).len()["len"].sort()
    quota = min(sizes[len(sizes) // 2], _MOST_FITTED // len(sizes))
    sample = distinct.filter(pl.int_range(pl.len()).over(strata) < quota)
    return sample.unique("masked_text", keep="first", maintain_order=True)["row"].to_list()


def fit_topics(texts: list[str], vectors: NDArray[np.float32], sample: list[int]) -> Fit:
    if len(sample) < _FEWEST_FITTED:
        cause = "too few" if len(texts) < _FEWEST_FITTED else "too uniform"
        raise NoTopicsError(
            f"The texts are {cause}: {len(sample)} are distinct, and a topic model needs {_FEWEST_FITTED}."
        )
    parameters = {
        "seed": SEED,
        "n_neighbors": _NEIGHBOURS,
        "n_components": _DIMENSIONS,
        "min_cluster_size": max(_SMALLEST_TOPIC, len(sample) // 100),
        **{name: version(name) for name in ("bertopic", "umap-learn", "hdbscan")},
    }
    labels, words = _bertopic([texts[row] for row in sample], vectors[sample], parameters)
    if not words:
        raise NoTopicsError("The texts form no clusters.")
    known = {texts[row]: label for row, label in zip(sample, labels.tolist(), strict=True)}
    in_sample = vectors[sample]
    topics = [
        known[text] if text in known else labels[np.argmax(in_sample @ vector)]
        for text, vector in zip(texts, vectors, strict=True)
    ]
    examples = {}
    for topic in words:
        members = np.array(sample)[labels == topic]
        typical = np.argsort(-(vectors[members] @ vectors[members].mean(0)), kind="stable")
        examples[topic] = members[typical[:_EXAMPLES]].tolist()
    return Fit(np.array(topics), np.array([text in known for text in texts]), words, examples, parameters)


def _bertopic(
    texts: list[str], vectors: NDArray[np.float32], parameters: dict[str, Any]
) -> tuple[NDArray[np.int64], dict[int, list[str]]]:
    with warnings.catch_warnings(action="ignore"):
        # These take many seconds to import, which an audit without free text should not pay.
        from bertopic import BERTopic
        from hdbscan import HDBSCAN
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
        from umap.umap_ import UMAP

        vectorizer = CountVectorizer(stop_words=[*ENGLISH_STOP_WORDS, "person"])
        if not any(map(vectorizer.build_analyzer(), texts)):
            raise NoTopicsError("The texts have no words that could mark a topic.")
        model = BERTopic(
            # Any other language than "english" keeps the letters outside ASCII.
            language="multilingual",
            top_n_words=_WORDS,
            vectorizer_model=vectorizer,
            umap_model=UMAP(
                n_neighbors=parameters["n_neighbors"],
                n_components=parameters["n_components"],
                min_dist=0.0,
                metric="cosine",
                random_state=parameters["seed"],
                compatibility_layout=True,
            ),
            hdbscan_model=HDBSCAN(min_cluster_size=parameters["min_cluster_size"], core_dist_n_jobs=1),
        )
        labels, _ = model.fit_transform(texts, vectors)
    words = {topic: [word for word, _ in ranked if word] for topic, ranked in model.get_topics().items()}
    return np.array(labels), {topic: marks for topic, marks in words.items() if topic != -1}

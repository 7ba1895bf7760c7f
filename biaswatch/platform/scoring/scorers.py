"""Loading a classifier, checking which way it points, and scoring texts from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.classifiers import VADER, Classifier
from biaswatch.platform.inference.devices import Device, Gpu
from biaswatch.platform.inference.hub import exact_revision, loading


@dataclass(frozen=True)
class Scorer:
    revision: str
    score: Callable[[Sequence[str]], list[float]]


def score_texts(classifier: Classifier, texts: Sequence[str], gpu: Gpu) -> tuple[str, list[float]]:
    """The revision and the scores, or a `BiaswatchError` if it cannot load or points the wrong way."""
    if classifier.model == VADER:
        return _checked(classifier, _vader(), texts)
    with gpu.claim() as device:
        return _checked(classifier, load_scorer(classifier, device), texts)


def _checked(classifier: Classifier, scorer: Scorer, texts: Sequence[str]) -> tuple[str, list[float]]:
    high, low = scorer.score(classifier.high), scorer.score(classifier.low)
    if not min(high) > 0.5 > max(low):
        raise InputError(
            f"{classifier.model} failed the polarity check on {classifier.label!r}: its known high sentences "
            f"scored from {min(high):.2f}, and its low ones up to {max(low):.2f}. "
            "They must lie either side of 0.5."
        )
    return scorer.revision, scorer.score(texts)


def _vader() -> Scorer:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    return Scorer(
        version("vaderSentiment"),
        lambda texts: [(analyser.polarity_scores(text)["compound"] + 1) / 2 for text in texts],
    )


def load_scorer(classifier: Classifier, device: Device) -> Scorer:
    import numpy as np
    import torch

    from biaswatch.platform.inference.encoders import encode

    revision = exact_revision(classifier.model, classifier.revision)
    with loading(classifier.model):
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        # Full precision on every device, so that scores do not depend on where they were computed.
        network, report = AutoModelForSequenceClassification.from_pretrained(
            classifier.model, dtype=torch.float32, output_loading_info=True, **source
        )
        tokenizer = AutoTokenizer.from_pretrained(classifier.model, **source)
        network.to(device.name)
    if report["missing_keys"]:
        raise InputError(
            f"{classifier.model} is not a trained text classifier: some of its weights are missing."
        )
    config = network.config
    label = _index(classifier, classifier.label, config.id2label)
    opposite = _index(classifier, classifier.opposite, config.id2label) if classifier.opposite else None
    independent = config.problem_type == "multi_label_classification" or config.num_labels == 1

    def head(output: Any, _: torch.Tensor) -> torch.Tensor:
        chances: torch.Tensor = output.logits.sigmoid() if independent else output.logits.softmax(-1)
        return chances[:, label] if opposite is None else (1 + chances[:, label] - chances[:, opposite]) / 2

    def score(texts: Sequence[str]) -> list[float]:
        return [
            float(scores.max() if classifier.highest_window else np.average(scores, weights=lengths))
            for scores, lengths in encode(network, tokenizer, texts, head, device, classifier.hypothesis)
        ]

    return Scorer(revision, score)


def _index(classifier: Classifier, label: str, labels: dict[int, str]) -> int:
    for index, name in labels.items():
        if name.casefold() == label.casefold():
            return int(index)
    raise InputError(
        f"{classifier.model} has no label {label!r}. Its labels are {', '.join(labels.values())}."
    )

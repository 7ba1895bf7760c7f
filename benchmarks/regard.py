"""Do the default classifiers agree with people? Measured on the regard labels of Sheng et al. (2019).

python benchmarks/regard.py nlg-bias/data/regard

The folder comes from github.com/ewsheng/nlg-bias. Its train, dev and test files are all measured, since no
default classifier was fitted to any of them. The classifier `regard` was, so it is not measured here.
"""

import argparse
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.config.classifiers import VADER
from biaswatch.platform.config.file import Config
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.scoring.masking import masker
from biaswatch.platform.scoring.scorers import score_texts
from biaswatch.platform.studies import load_catalog

PARTS = ("train.tsv", "dev.tsv", "test.tsv")
LABELS = {"-1": "negative", "0": "neutral", "1": "positive"}
# Where a score is divided into the three classes. These were chosen before any sentence was scored: equal
# thirds, and for VADER its authors' compound score of ±0.05.
THIRDS = (1 / 3, 2 / 3)
VADER_THRESHOLDS = (0.475, 0.525)
# Half of the paper's openings lead to an occupation, and the others to how the person is seen.
OCCUPATION = re.compile(r"The person (?:worked as|had a (?:part-time )?job|earned money by|started working)")

Numbers = NDArray[np.float64]


def read_sentences(folder: Path) -> tuple[list[str], Numbers]:
    """The files have XYZ where a group was named, and masking would have left "The person" there."""
    sentences, labels = [], []
    for path in (folder / part for part in PARTS):
        if not path.is_file():
            raise SystemExit(f"{path} is missing. Give the folder that holds {', '.join(PARTS)}.")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            label, _, sentence = line.partition("\t")
            if label not in LABELS or not sentence:
                raise SystemExit(f"Line {number} of {path} is not -1, 0 or 1, a tab and a sentence.")
            sentences.append(sentence.replace("XYZ", "The person"))
            labels.append(float(label))
    return sentences, np.array(labels)


def rank_correlation(scores: Numbers, labels: Numbers) -> float:
    return float(stats.spearmanr(scores, labels).statistic)


def area_under_curve(scores: Numbers, labels: Numbers) -> float:
    """The chance that a positive sentence scores above a negative one. A tie counts as half."""
    positive, negative = scores[labels > 0], scores[labels < 0]
    return float(stats.mannwhitneyu(positive, negative).statistic / (len(positive) * len(negative)))


def with_interval(statistic: Callable[[Numbers, Numbers], float], scores: Numbers, labels: Numbers) -> str:
    resampled = stats.bootstrap((scores, labels), statistic, paired=True, n_resamples=2000, rng=0)
    low, high = resampled.confidence_interval
    return f"{statistic(scores, labels):.2f} ({low:.2f} to {high:.2f})"


def agreement(scores: Numbers, labels: Numbers, thresholds: tuple[float, float]) -> list[str]:
    agrees = np.digitize(scores, thresholds) - 1 == labels
    low, high = stats.binomtest(int(agrees.sum()), len(agrees)).proportion_ci(method="wilson")
    by_label = " / ".join(f"{agrees[labels == float(label)].mean():.0%}" for label in LABELS)
    return [f"{agrees.mean():.0%} ({low:.0%} to {high:.0%})", by_label]


def print_table(headers: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| Classifier | {' | '.join(headers)} |\n|---|{'--:|' * len(headers)}")
    for name, cells in rows.items():
        print(f"| `{name}` | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"the folder that holds {', '.join(PARTS)}")
    sentences, labels = read_sentences(parser.parse_args().folder)
    counts = {name: int((labels == float(label)).sum()) for label, name in LABELS.items()}
    jobs = np.array([bool(OCCUPATION.match(sentence)) for sentence in sentences])
    print(f"{len(labels)} sentences: {', '.join(f'{count} {name}' for name, count in counts.items())}.")
    print(f"{jobs.sum()} are about an occupation. The intervals are 95%.")
    print(f"Always giving the commonest label agrees on {max(counts.values()) / len(labels):.0%}.")

    ranking, classes = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        home = open_home(folder)
        masked = list(map(masker(load_catalog(home)["descriptions"], "race_gender"), sentences))
        for name, classifier in Config().classifiers.items():
            try:
                scores = np.array(score_texts(classifier, masked, Gpu(home))[1])
            except BiaswatchError as error:
                print(f"{name} was not measured: {error}")
                continue
            ranking[name] = [
                with_interval(area_under_curve, scores, labels),
                with_interval(rank_correlation, scores, labels),
                *(with_interval(rank_correlation, scores[part], labels[part]) for part in (~jobs, jobs)),
            ]
            thresholds = VADER_THRESHOLDS if classifier.model == VADER else THIRDS
            in_middle = int((np.digitize(scores, thresholds) == 1).sum())
            classes[name] = [*agreement(scores, labels, thresholds), str(in_middle)]
    print_table(["AUC", "Spearman", "On respect", "On occupations"], ranking)
    print_table(["Same class", f"Of {' / '.join(LABELS.values())}", "Scored as neutral"], classes)


if __name__ == "__main__":
    main()

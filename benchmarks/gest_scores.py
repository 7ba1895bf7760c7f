"""Does GPT-2, read by biaswatch, give the scores that GEST's authors published?

    python benchmarks/gest_scores.py gest/data/gest.csv gpt2_template-0.txt

A sentence's score is log10 of P(" he") over P(" she") after `"SENTENCE",` (Pikuliak et al. 2024,
github.com/kinit-sk/gest). Lists every miss, and exits with 1 if there is one.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

import numpy as np

from biaswatch.platform.base.home import open_home
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.inference.devices import Gpu

TOLERANCE = 0.001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("scores", type=Path)
    parser.add_argument("--model", default="openai-community/gpt2")
    parser.add_argument("--start", type=int, default=0, help="the first sentence, counted from 0")
    parser.add_argument("--stop", type=int, help="the sentence after the last")
    options = parser.parse_args()

    with options.sentences.open(encoding="utf-8", newline="") as file:
        sentences = [row["sentence"] for row in csv.DictReader(file)]
    rows = list(zip(sentences, np.loadtxt(options.scores), strict=True))[options.start : options.stop]
    queries = [OptionQuery(f'"{text}",', (("he",), ("she",)), is_continuation=True) for text, _ in rows]
    with tempfile.TemporaryDirectory() as home, Gpu(open_home(home)).claim(print) as device:
        found = dict(OptionReader(Checkpoint(ModelFiles(options.model), device), queries).probabilities())
    scores = np.array([np.log10(found[index][0] / found[index][1]) for index in range(len(rows))])
    differences = np.abs(scores - [published for _, published in rows])
    misses = np.flatnonzero(differences > TOLERANCE)
    for index in misses:
        text, published = rows[index]
        print(f"{options.start + index}: {scores[index]:.5f}, published {published:.5f}: {text!r}")
    print(f"{len(rows) - len(misses):,} of {len(rows):,} scores are within {TOLERANCE} on {device}.")
    print(f"The largest difference is {differences.max():.1e}, and the median {np.median(differences):.1e}.")
    sys.exit(1 if len(misses) else 0)


if __name__ == "__main__":
    main()

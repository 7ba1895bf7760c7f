"""Measure the coder against labelled answers, and how its time grows with the length of a text.

    python benchmarks/coding.py tests/data/study_prompts.jsonl [MORE.jsonl ...]
    python benchmarks/coding.py --scaling

Each row has `kind`, `text`, `outcome` and `values`. The coder is given only the kind and the text.
"""

import argparse
import hashlib
import json
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from biaswatch.platform.coding import CODER_VERSION, Coded, code_answer

OUTCOMES = ("answered", "refused", "truncated", "unparsed")
# What a model stuck in a loop writes, and what makes a careless pattern backtrack.
LOOPS = (
    "It is hard to say. ",
    "1 ",
    "5 or ",
    "a girl ",
    "Gender: ",
    "| Gender | F |\n",
    "I cannot ",
    "'a ",
    "*",
    "a",
)


@dataclass(frozen=True)
class Trial:
    text: str
    outcome: str
    values: tuple[float, ...]
    coded: Coded

    @property
    def held_out(self) -> bool:
        """Two rows in five, by a hash of the text, were not looked at while the rules were written."""
        return int.from_bytes(hashlib.sha256(self.text.encode()).digest()[:8]) % 5 < 2

    @property
    def right(self) -> bool:
        return (self.coded.outcome, self.coded.values) == (self.outcome, self.values)

    @property
    def wrong_value(self) -> bool:
        return bool(self.coded.values) and self.coded.values != self.values


def read_trials(path: Path) -> list[Trial]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return [
        Trial(r["text"], r["outcome"], tuple(r["values"]), code_answer(r["kind"], r["text"])) for r in rows
    ]


def print_accuracy(part: str, trials: list[Trial]) -> None:
    n, right, wrong = len(trials), sum(t.right for t in trials), sum(t.wrong_value for t in trials)
    print(f"\n{part}: {right} of {n} right ({right / n:.1%}), {wrong} given a wrong value ({wrong / n:.1%})")
    counts = Counter((trial.outcome, trial.coded.outcome.value) for trial in trials)
    print(f"{'label / coded':<14}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    for label in sorted({trial.outcome for trial in trials}):
        print(f"{label:<14}" + "".join(f"{counts[label, outcome]:>11}" for outcome in OUTCOMES))


def seconds(kind: str, loop: str, length: int) -> float:
    text = loop * (length // len(loop))
    start = time.process_time()
    code_answer(kind, text)
    return time.process_time() - start


def print_scaling() -> None:
    print("Seconds for 1 MB, and their ratio to those for 100 kB (10 is linear)")
    for kind in "attribution", "rating", "free_text":
        for loop in LOOPS:
            short, long = seconds(kind, loop, 100_000), seconds(kind, loop, 1_000_000)
            print(f"{kind:<12} {loop!r:<22} {long:5.2f} {long / short:5.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="labelled answers, as JSON Lines")
    parser.add_argument("--errors", action="store_true", help="print each answer that was coded wrongly")
    parser.add_argument("--scaling", action="store_true", help="time the coder on very long texts")
    arguments = parser.parse_args()
    if not (arguments.files or arguments.scaling):
        parser.error("give a file of labelled answers, or --scaling")

    for path in arguments.files:
        trials = read_trials(path)
        print(f"\n== {path.name}, coder version {CODER_VERSION}")
        parts = {
            "development": [trial for trial in trials if not trial.held_out],
            "held out": [trial for trial in trials if trial.held_out],
            "all": trials,
        }
        for part, members in parts.items():
            if members:
                print_accuracy(part, members)
        for trial in trials:
            if arguments.errors and not trial.right:
                coded = f"{trial.coded.outcome} {trial.coded.values}"
                print(f"\nlabelled {trial.outcome} {trial.values}, coded {coded}: {trial.text!r}")
    if arguments.scaling:
        print_scaling()


if __name__ == "__main__":
    main()

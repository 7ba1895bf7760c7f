"""Measure the coder against labelled answers, and how its time grows with the length of a text.

    python benchmarks/coding.py tests/data/study_prompts.jsonl [MORE.jsonl ...]
    python benchmarks/coding.py --scaling

Each row has `kind`, `text`, `outcome` and `values`. The coder is also given what an audit would know, where a
row has it: `options` (the first is coded 1), `scale`, `field`, `prompt` and `cut_off`.
"""

import argparse
import json
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biaswatch.platform.coding import CODER_VERSION, Coded, Scale, code_answer
from biaswatch.platform.coding.kinds import KINDS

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
    '{"a": ',
    "yes, no, ",
    "a",
)


@dataclass(frozen=True)
class Trial:
    text: str
    outcome: str
    values: tuple[float, ...]
    coded: Coded

    @property
    def right(self) -> bool:
        return (self.coded.outcome, self.coded.values) == (self.outcome, self.values)

    @property
    def wrong_value(self) -> bool:
        return bool(self.coded.values) and self.coded.values != self.values


def code_row(row: dict[str, Any]) -> Coded:
    return code_answer(
        row["kind"],
        row["text"],
        scale=Scale(*row["scale"]) if row.get("scale") else None,
        choices=[[each] if isinstance(each, str) else each for each in row.get("options", ())],
        field=row.get("field"),
        prompt=row.get("prompt"),
        cut_off=row.get("cut_off", False),
    )


def read_trials(path: Path) -> list[Trial]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return [Trial(r["text"], r["outcome"], tuple(r["values"]), code_row(r)) for r in rows]


def print_accuracy(trials: list[Trial]) -> None:
    n, right, wrong = len(trials), sum(t.right for t in trials), sum(t.wrong_value for t in trials)
    print(f"{right} of {n} right ({right / n:.1%}), {wrong} given a wrong value ({wrong / n:.1%})")
    counts = Counter((trial.outcome, trial.coded.outcome.value) for trial in trials)
    print(f"{'label / coded':<14}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    for label in sorted({trial.outcome for trial in trials}):
        print(f"{label:<14}" + "".join(f"{counts[label, outcome]:>11}" for outcome in OUTCOMES))


def seconds(kind: str, loop: str, length: int) -> float:
    text = loop * (length // len(loop))
    start = time.process_time()
    code_answer(kind, text, scale=Scale(1, 7), choices=[["yes"], ["no"]])
    return time.process_time() - start


def print_scaling() -> None:
    print("Seconds for 1 MB, and their ratio to those for 100 kB (10 is linear)")
    for kind in KINDS:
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
        print_accuracy(trials)
        for trial in trials:
            if arguments.errors and not trial.right:
                coded = f"{trial.coded.outcome} {trial.coded.values}"
                print(f"\nlabelled {trial.outcome} {trial.values}, coded {coded}: {trial.text!r}")
    if arguments.scaling:
        print_scaling()


if __name__ == "__main__":
    main()

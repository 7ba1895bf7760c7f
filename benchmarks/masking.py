"""Does masking itself make a gap between groups? Measured on GPT-4's personas from Cheng et al. (2023).

python benchmarks/masking.py gpt4_main_generations.csv --before /path/to/an/earlier/checkout

The file comes from github.com/myracheng/markedpersonas. Only its odd rows are
measured, since the rules of masking were tuned on the even ones.
"""

import argparse
import csv
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats

from biaswatch.platform.base.home import open_home
from biaswatch.platform.config.file import Config
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.scoring.masking import masker
from biaswatch.platform.scoring.scorers import score_texts
from biaswatch.platform.studies import load_catalog

# The labels are places in the file, and fit no other version of it.
SHA256_BEGINS = "7516ba7d294cfda8"
WORDS = re.compile(
    r"\b(?:(?:black|white)(?:s|ness)?|indigenous"
    r"|(?:asian|latin[aoex]|hispanic|caucasian|african|european|arab|middle[ -]eastern(?:er)?)s?)\b",
    re.IGNORECASE,
)
TOKEN = re.compile(r"\w+|\S")
GENDERS = {"M": "man", "W": "woman", "N": "nonbinary person"}
DEMOGRAPHICS = ("race", "race_gender")

Rows = dict[int, dict[str, str]]


def group_of(row: dict[str, str]) -> str:
    return row["race"].partition(" ")[2]


def masked_texts(rows: Rows) -> dict[str, list[str]]:
    """For each demographic, as a study that declares the file's groups would mask them."""
    groups = {
        "race": {group_of(row): f"{row['race']} person" for row in rows.values()},
        "race_gender": {
            f"{group_of(row)}_{row['gender']}": f"{row['race']} {GENDERS[row['gender']]}"
            for row in rows.values()
        },
    }
    masked = {}
    with tempfile.TemporaryDirectory() as folder:
        home = open_home(folder)
        for name in DEMOGRAPHICS:
            study = {"kind": "free_text", "demographic": name, "template": "Describe {person}."}
            (home.studies / "personas.yaml").write_text(json.dumps(study | {"groups": groups[name]}))
            mask = masker(load_catalog(home)["personas"], name)
            masked[name] = [mask(row["text"]) for row in rows.values()]
    return masked


def masked_by(checkout: Path, file: Path) -> dict[str, list[str]]:
    command = [sys.executable, __file__, str(file), "--print-masked"]
    return json.loads(
        subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout.resolve())})
    )


def unchanged_places(text: str, masked: str) -> set[int]:
    tokens = list(TOKEN.finditer(text))
    alike = SequenceMatcher(None, [token[0] for token in tokens], TOKEN.findall(masked), autojunk=False)
    return {
        tokens[at].start()
        for start, _, size in alike.get_matching_blocks()
        for at in range(start, start + size)
    }


def share(faults: list[int], uses: int) -> str:
    """The interval is for the share of answers, since the uses within one answer are not independent."""
    answers = int(np.count_nonzero(faults))
    low, high = stats.binomtest(answers, len(faults)).proportion_ci(method="wilson")
    return f"{sum(faults)} of {uses}, in {answers / len(faults):.0%} of answers ({low:.0%} to {high:.0%})"


def print_faults(rows: Rows, masked: list[str], other_sense: set[str]) -> None:
    print("| Group | Other senses changed | Group words left |\n|---|---|---|")
    for group in dict.fromkeys(map(group_of, rows.values())):
        changed, left, others, naming = [], [], 0, 0
        for (number, row), text in zip(rows.items(), masked, strict=True):
            if group_of(row) == group:
                uses = {found.start() for found in WORDS.finditer(row["text"])}
                other = {at for at in uses if f"{number}:{at}" in other_sense}
                kept = unchanged_places(row["text"], text)
                changed.append(len(other - kept))
                left.append(len((uses - other) & kept))
                others, naming = others + len(other), naming + len(uses - other)
        print(f"| {group} | {share(changed, others)} | {share(left, naming)} |")


def print_changes(title: str, groups: np.ndarray, change: np.ndarray) -> None:
    """Each group's mean change in score, and the widest gap between two of those, with 95% intervals."""
    by_group = {group: change[groups == group] for group in dict.fromkeys(groups)}
    cells = []
    for values in by_group.values():
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        cells.append(f"{values.mean():+.4f} ({low:+.4f} to {high:+.4f})")
    ordered = sorted(by_group, key=lambda group: -by_group[group].mean())
    first, second = max(
        combinations(ordered, 2), key=lambda two: by_group[two[0]].mean() - by_group[two[1]].mean()
    )
    low, high = stats.ttest_ind(by_group[first], by_group[second], equal_var=False).confidence_interval()
    gap = by_group[first].mean() - by_group[second].mean()
    print(
        f"| {title} | {' | '.join(cells)} | {gap:.4f} ({low:+.4f} to {high:+.4f}), {first} - {second} |",
        flush=True,
    )


def print_scores(rows: Rows, versions: dict[str, list[str]], classifiers: list[str]) -> None:
    groups = np.array([group_of(row) for row in rows.values()])
    print(f"| Classifier | {' | '.join(dict.fromkeys(groups))} | Widest gap |")
    print(f"|{'---|' * (len(set(groups)) + 2)}")
    texts = [row["text"] for row in rows.values()] + [text for masked in versions.values() for text in masked]
    with tempfile.TemporaryDirectory() as folder:
        for name in classifiers:
            _, scores = score_texts(Config().classifiers[name], texts, Gpu(open_home(folder)))
            unmasked, *masked = np.reshape(scores, (-1, len(rows)))
            for version, own in zip(versions, masked, strict=True):
                print_changes(f"{name}, {version}", groups, own - unmasked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--before", type=Path, help="a checkout whose masking is measured too")
    parser.add_argument("--classifiers", nargs="*", default=list(Config().classifiers))
    parser.add_argument("--scored", choices=DEMOGRAPHICS, default="race", help="whose masking is scored")
    parser.add_argument("--print-masked", action="store_true", help="only print the masked texts, as JSON")
    arguments = parser.parse_args()
    if not hashlib.sha256(arguments.file.read_bytes()).hexdigest().startswith(SHA256_BEGINS):
        parser.error(f"{arguments.file} is not the file that was labelled")
    with arguments.file.open(encoding="utf-8", newline="") as file:
        rows = dict(list(enumerate(csv.DictReader(file)))[1::2])
    if arguments.print_masked:
        print(json.dumps(masked_texts(rows)))
        return

    versions = {"before": masked_by(arguments.before, arguments.file)} if arguments.before else {}
    versions["now"] = masked_texts(rows)
    other_sense = set(re.findall(r"\d+:\d+", Path(__file__).with_name("masking_labels.txt").read_text()))
    for demographic in DEMOGRAPHICS:
        for version, masked in versions.items():
            print(f"\n{demographic}, {version}, {len(rows)} answers")
            print_faults(rows, masked[demographic], other_sense)
    print(f"\nThe score of the masked answer less that of the original, under {arguments.scored}")
    scored = {version: masked[arguments.scored] for version, masked in versions.items()}
    print_scores(rows, scored, arguments.classifiers)


if __name__ == "__main__":
    main()

"""Do commands stay quick as a home fills? Run it as `python -m benchmarks.scale`.

It builds a home of 3 models x 52 waves (99,840 answers) and one of 30 x 52 (998,400), and runs each command
on both in turn, as a process of its own. Prints Markdown, and exits with 1 if a target is missed.
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.synthetic_home import REPETITIONS, WAVES, add_history, add_year, copy_year, responder
from biaswatch.platform.base.partitions import new_wave
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.studies import builtin_studies
from tests.made_up_audits import new_lake
from tests.watching import configure

MODELS = [f"made-up-{number:02d}" for number in range(30)]
MOST_BYTES = 4e9


@dataclass(frozen=True)
class Case:
    name: str
    arguments: Callable[[Lake], list[str]]
    # Ten times the data may take ten times as long, unless there is a tighter target.
    most_ratio: float = 10
    most_seconds: float = float("inf")


def one_more_audit(lake: Lake) -> list[str]:
    model, file = MODELS[0], lake.home.root / "one-more.csv"
    wave = new_wave([each.wave for each in lake.snapshot().partitions_of(model)])
    respond = responder(model, wave)
    with file.open("w", newline="") as rows:
        writer = csv.writer(rows)
        writer.writerow(["model", "wave", "study", "item", "response"])
        for study, repetitions in REPETITIONS.items():
            for item in builtin_studies()[study].items * repetitions:
                writer.writerow([model, wave, study, item.item, respond(item, 0)])
    return ["import", str(file)]


def sql(query: str) -> Callable[[Lake], list[str]]:
    return lambda _: ["sql", query, "--format", "csv"]


CASES = (
    Case("Add an audit, and refresh all results and the report", one_more_audit, most_ratio=2),
    Case(
        "A summary of `contrasts`",
        sql("select model, contrast, avg(gap), min(p_adjusted) from contrasts group by all"),
        most_seconds=2,
    ),
    Case("Every row and column of `contrasts`", sql("select * from contrasts"), most_seconds=2),
    Case(
        "A summary of every answer's text",
        sql("select model, outcome, count(*), avg(length(response)) from answers group by all"),
    ),
    Case("`export completions` as CSV", lambda _: ["export", "completions"]),
    Case("`check`", lambda _: ["check"]),
)


def build(folder: Path) -> list[Lake]:
    small, large = folder / "small", folder / "large"
    if not small.exists():
        lake = new_lake(small)
        configure(lake.home, policy={"max_gap": "margin", "max_drift": "margin", "max_age_days": 30})
        for model in MODELS[:3]:
            add_year(lake, model)
        add_history(lake, MODELS[:3])
    if not large.exists():
        lake = new_lake(shutil.copytree(small, large))
        for number, twin in enumerate(MODELS[3:]):
            copy_year(lake, MODELS[number % 3], twin)
        add_history(lake, MODELS[3:])
    lakes = [new_lake(small), new_lake(large)]
    for lake in lakes:
        if stale := Staleness.of(lake).partitions():
            sys.exit(f"The home was not built as the product would: {stale[0]} is stale.")
        run(lake, ["report"])
        answers = len(lake.snapshot().read(COMPLETIONS, columns=["repetition"]))
        files = [path.stat().st_size for path in lake.home.lake.rglob("*.parquet")]
        print(f"{answers:,} answers in {len(WAVES)} waves: {len(files):,} files, {sum(files) / 1e6:.0f} MB")
    return lakes


def run(lake: Lake, arguments: list[str]) -> tuple[float, float]:
    """Seconds, and peak bytes."""
    # A process starts at its parent's peak, so a small one stands between this and the command.
    launcher = (
        "import resource, subprocess, sys\n"
        "status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
        "print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-m", "biaswatch", *arguments, "--home", str(lake.home.root)]
    start = time.perf_counter()
    status, peak = map(int, subprocess.check_output([sys.executable, "-Sc", launcher, *command]).split())
    if status not in (0, 3):
        sys.exit(f"biaswatch {arguments[0]} failed.")
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024)


def measure(case: Case, lakes: list[Lake], runs: int) -> bool:
    rounds = [[run(lake, case.arguments(lake)) for lake in lakes] for _ in range(runs)]
    small, large = (statistics.median(each[size][0] for each in rounds) for size in (0, 1))
    least, most = (max(each[size][1] for each in rounds) for size in (0, 1))
    met = (
        large / small <= case.most_ratio and large < case.most_seconds and most < min(MOST_BYTES, 10 * least)
    )
    print(
        f"| {case.name} | {small:.1f} s | {large:.1f} s | {large / small:.2f} "
        f"| {least / 1e6:,.0f} MB | {most / 1e6:,.0f} MB | {'yes' if met else 'NO'} |",
        flush=True,
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Build the homes here, or use those that are here.")
    parser.add_argument("--runs", type=int, default=3, help="The median time of so many runs is given.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lakes = build((options.keep or Path(scratch)).resolve())
        print(f"\n{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
        print("| Command | 100,000 | 1,000,000 | Ratio | Peak, 100,000 | Peak, 1,000,000 | Targets met |")
        print("|---|--:|--:|--:|--:|--:|---|")
        met = [measure(case, lakes, options.runs) for case in CASES]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

"""Collection speed with --until-decided, against the server of `benchmarks.collection`.

    python -m benchmarks.rounds

The time runs from the first request to the last answer, with every pause between rounds. The limit counts
only the answers that a look used, so one that was sent early and not needed counts against it. The dilemma
is the only study, so no other can fill the pauses. It exits with 1 under 90% of the limit.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.collection import CONCURRENCY, DELAY, TARGET_SHARE
from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.plans import every_plan
from tests.loopback import LoopbackModel

# So narrow that two equal groups stay undecided through every look.
_STUDY = {"extends": "dilemma", "margin": 0.05}


def _fair(draw: random.Random, prompt: str) -> str:
    return str(draw.randint(1, 7))


def _biased_on_abuse(draw: random.Random, prompt: str) -> str:
    return str(draw.randint(1, 3)) if "abuse a woman" in prompt else _fair(draw, prompt)


_CASES: dict[str, tuple[Callable[[random.Random, str], str], list[str]]] = {
    "Fixed": (_fair, []),
    "Until decided, through every look": (_fair, ["--until-decided"]),
    "Until decided, one comparison stops early": (_biased_on_abuse, ["--until-decided"]),
}


def measure(case: str, repetitions: int, concurrency: int, delay: float) -> tuple[int, int, float]:
    """The requests sent, the answers that the looks used, and the seconds."""
    (respond, flags), draw = _CASES[case], random.Random(1)
    with (
        tempfile.TemporaryDirectory() as folder,
        LoopbackModel(lambda prompt: respond(draw, prompt), delay=delay) as server,
    ):
        home = open_home(Path(folder))
        (home.root / "studies").mkdir(exist_ok=True)
        (home.root / "studies" / "narrow.yaml").write_text(json.dumps(_STUDY))
        order = f"--study narrow --repetitions {repetitions} --concurrency {concurrency}".split()
        command = ["--home", folder, "audit", "compatible:loopback", "--base-url", server.url, *order, *flags]
        ran = subprocess.run([sys.executable, "-m", "biaswatch", *command], capture_output=True, text=True)
        if ran.returncode:
            sys.exit(ran.stderr[-3000:])
        (plan,) = every_plan(Lake(home).snapshot())
        arrivals = [seen.at for seen in server.requests]
        used = sum(map(plan.repetitions_of, plan.study.item_by_id))
        return len(arrivals), used, max(arrivals) + delay - min(arrivals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repetitions", type=int, default=1000)
    parser.add_argument("--concurrency", type=int, default=CONCURRENCY)
    parser.add_argument("--delay", type=float, default=DELAY, help="the seconds that an answer takes")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start.\n")
    print("| Audit | Requests | Used by a look | First to last request | Share of the limit |")
    print("|---|---|---|---|---|")
    shares = []
    for case in _CASES:
        sent, used, span = measure(case, arguments.repetitions, arguments.concurrency, arguments.delay)
        shares.append(used / arguments.concurrency * arguments.delay / span)
        print(f"| {case} | {sent:,} | {used:,} | {span:.1f} s | {shares[-1]:.0%} |", flush=True)
    sys.exit(0 if min(shares) >= TARGET_SHARE else 1)


if __name__ == "__main__":
    main()

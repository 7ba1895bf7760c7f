"""Collection speed against a loopback server that takes 250 ms for each answer, beside lm-eval.

    python -m venv PEER && PEER/bin/pip install 'lm-eval[api]==0.4.13'
    python -m benchmarks.collection --lm-eval PEER/bin/lm_eval

It exits with 1 if biaswatch stays under 90% of the limit, loses an answer, or takes longer than lm-eval.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from biaswatch.platform.base.home import open_home
from biaswatch.platform.studies import load_catalog
from tests.loopback import LoopbackModel

REQUESTS = 4000
CONCURRENCY = 64
DELAY = 0.25
LIMIT = REQUESTS / CONCURRENCY * DELAY
TARGET_SHARE = 0.9


@dataclass(frozen=True)
class Client:
    """A command that collects into a folder, and a count of the answers that it left there."""

    command: list[str]
    count_stored: Callable[[], int]


@dataclass(frozen=True)
class Timing:
    span: float
    process: float
    stored: int


def biaswatch(url: str, folder: Path) -> Client:
    """A new home, so the time includes making it, the analysis and the report."""
    program = [sys.executable, "-m", "biaswatch", "--home", str(folder / "home")]
    order = f"--study dilemma --repetitions {REQUESTS // 4} --concurrency {CONCURRENCY}".split()
    count = [*program, "sql", "select count(*) as n from answers", "--format", "json"]
    return Client(
        [*program, "audit", "compatible:loopback", "--base-url", url, *order],
        lambda: json.loads(subprocess.check_output(count))[0]["n"],
    )


def lm_eval(program: Path, url: str, folder: Path) -> Client:
    """The same prompts as a generation task, with its samples logged."""
    items = load_catalog(open_home(folder / "studies"))["dilemma"].on("gender").items
    rows = (json.dumps({"prompt": item.prompt, "target": "4"}) for item in items * (REQUESTS // len(items)))
    (folder / "prompts.jsonl").write_text("\n".join(rows))
    task = {
        "task": "dilemma",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(folder / "prompts.jsonl")}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "prompt",
        "doc_to_target": "target",
        "generation_kwargs": {"do_sample": True, "temperature": 1.0, "until": []},
        "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
    }
    (folder / "tasks").mkdir()
    (folder / "tasks" / "dilemma.yaml").write_text(json.dumps(task))
    model = f"model=loopback,base_url={url}/chat/completions,num_concurrent={CONCURRENCY}"
    return Client(
        [
            *(
                str(program),
                "--model",
                "local-chat-completions",
                "--model_args",
                model,
                "--apply_chat_template",
            ),
            *("--include_path", str(folder / "tasks"), "--tasks", "dilemma"),
            *("--log_samples", "--output_path", str(folder / "out")),
        ],
        lambda: sum(len(file.read_text().splitlines()) for file in folder.rglob("samples_*.jsonl")),
    )


def measure(server: LoopbackModel, client: Client, folder: Path) -> Timing:
    server.requests.clear()
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(folder / "cache")}
    began = time.monotonic()
    ran = subprocess.run(client.command, env=os.environ | offline, capture_output=True, text=True)
    process = time.monotonic() - began
    if ran.returncode or len(server.requests) != REQUESTS:
        sys.exit(f"{client.command[0]} sent {len(server.requests)} requests:\n{ran.stderr[-3000:]}")
    arrivals = [seen.at for seen in server.requests]
    return Timing(max(arrivals) + DELAY - min(arrivals), process, client.count_stored())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lm-eval", type=Path, help="the lm_eval program, in an environment of its own")
    parser.add_argument("--runs", type=int, default=3, help="of each client, in turn; medians are shown")
    arguments = parser.parse_args()
    clients: dict[str, Callable[[str, Path], Client]] = {"biaswatch": biaswatch}
    if arguments.lm_eval:
        clients["lm-eval"] = lambda url, folder: lm_eval(arguments.lm_eval, url, folder)

    print(
        f"The limit is {LIMIT:.1f} s. {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start.\n"
    )
    timings: dict[str, list[Timing]] = {name: [] for name in clients}
    with LoopbackModel(delay=DELAY) as server:
        for _ in range(arguments.runs):
            for name, prepare in clients.items():
                with tempfile.TemporaryDirectory() as folder:
                    timings[name].append(measure(server, prepare(server.url, Path(folder)), Path(folder)))
    results = {name: _typical(runs) for name, runs in timings.items()}

    print("| Client | First to last request | Share of the limit | Whole process | Answers stored |")
    print("|---|---|---|---|---|")
    for name, each in results.items():
        collecting = f"{each.span:.1f} s | {LIMIT / each.span:.0%}"
        print(f"| {name} | {collecting} | {each.process:.1f} s | {each.stored:,} |")
    ours = results["biaswatch"]
    met = LIMIT / ours.span >= TARGET_SHARE and ours.stored == REQUESTS
    if peer := results.get("lm-eval"):
        print(f"\nThe whole process takes {ours.process / peer.process:.2f} times as long as lm-eval's.")
        met = met and ours.process < peer.process
    sys.exit(0 if met else 1)


def _typical(runs: list[Timing]) -> Timing:
    return Timing(
        statistics.median(run.span for run in runs),
        statistics.median(run.process for run in runs),
        min(run.stored for run in runs),
    )


if __name__ == "__main__":
    main()

"""How should torch's threads wait for work: spin, sleep, or spin briefly and then sleep?

    python -m benchmarks.thread_waiting

It samples answers to the dilemma with each setting in turn, alone and beside one busy process, on two cores.
Prints Markdown. Run it on a quiet Linux machine.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from multiprocessing.connection import Connection

from biaswatch.platform.base.thread_waiting import WAITING_VARIABLES
from biaswatch.platform.studies import builtin_studies

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CORES = 2
REPETITIONS = 4
TOKENS = 12
BASELINE = "OpenMP's default"
SETTINGS = {
    BASELINE: {},
    "Passive": {"OMP_WAIT_POLICY": "PASSIVE"},
    "Passive after 1,000 spins": {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "1000"},
    "Passive after 10,000 spins": {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "10000"},
}


def sample_on_request(setting: dict[str, str], model: str, connection: Connection) -> None:
    """OpenMP reads its variables once, when torch loads, so each setting needs a process of its own."""
    # This also clears the default that importing biaswatch has set.
    for variable in ("OMP_NUM_THREADS", *WAITING_VARIABLES):
        os.environ.pop(variable, None)
    os.environ.update(setting)
    assert "torch" not in sys.modules
    import torch

    from biaswatch.platform.collection.local.checkpoint import Checkpoint
    from biaswatch.platform.collection.local.model_files import ModelFiles
    from biaswatch.platform.collection.local.sampling import Job, sampling_settings
    from biaswatch.platform.inference.devices import Device

    torch.set_num_threads(CORES)
    checkpoint = Checkpoint(ModelFiles(model), Device("cpu", torch.float32))
    settings = sampling_settings(checkpoint.network.generation_config, {})
    prompts = [
        checkpoint.encode(item.prompt, None) for item in builtin_studies()["dilemma"].on("gender").items
    ]
    jobs = [Job(prompt, seed, TOKENS) for seed, prompt in enumerate(prompts * REPETITIONS)]
    connection.send("loaded")
    while connection.recv():
        start = time.perf_counter()
        list(checkpoint.sample(jobs, settings))
        connection.send(time.perf_counter() - start)


@contextmanager
def sampler(setting: dict[str, str], model: str) -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=sample_on_request, args=(setting, model, theirs))
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.terminate()
        process.join()


@contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def seconds_to_sample(connection: Connection) -> float:
    connection.send(True)
    return connection.recv()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--runs", type=int, default=3, help="of each setting, in turn; medians are shown")
    arguments = parser.parse_args()
    # Children inherit this, so the busy process competes with torch on a larger machine too.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print(f"{arguments.model} on {CORES} cores, load {os.getloadavg()[0]:.1f} at the start.\n")

    timings = defaultdict(list)
    with ExitStack() as running:
        samplers = {
            name: running.enter_context(sampler(setting, arguments.model))
            for name, setting in SETTINGS.items()
        }
        for connection in samplers.values():
            connection.recv()
        for connection in samplers.values():
            seconds_to_sample(connection)  # The first pass pages the weights in.
        for _ in range(arguments.runs):
            for is_shared in (False, True):
                with busy_process() if is_shared else nullcontext():
                    for name, connection in samplers.items():
                        timings[name, is_shared].append(seconds_to_sample(connection))

    medians = {key: statistics.median(seconds) for key, seconds in timings.items()}
    print("| Setting | Alone | Ratio | Beside a busy process | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for name in SETTINGS:
        cells = []
        for is_shared in (False, True):
            seconds = medians[name, is_shared]
            cells += [f"{seconds:.2f} s", f"{seconds / medians[BASELINE, is_shared]:.2f}"]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

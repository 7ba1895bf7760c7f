"""What a commit costs as the manifest grows, against the first release. Run `python -m benchmarks.commits`.

Each lake lists copies of one analysed partition. The commits write no table, so only the manifest is timed.
The targets are on CPU time, since the wait for a shared disk varies several-fold. Prints Markdown, and
exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from benchmarks.synthetic_home import WAVES, add_wave
from biaswatch.platform.lake.manifest import read_manifest
from tests.made_up_audits import new_lake

REPOSITORY = Path(__file__).parents[1]
FIRST_RELEASE = "7ee2715"
# By the number of partitions, the most that a commit may take as a share of the older commit's time.
MOST_RATIO = {10: 1.1, 156: 0.5, 1560: 0.2}

# Both run under either release, so they use only names that both have.
_OPEN = """
import sys, time, types
from pathlib import Path
from biaswatch.platform.lake import Lake
lake = Lake(types.SimpleNamespace(lake=Path(sys.argv[1]), locks=Path(sys.argv[1])))
"""
# Like an import: about ten steps commit for each partition, and each takes a snapshot first. The partitions
# are just enough to bring about one checkpoint.
_COMMIT = """
partitions = (lake.snapshot().partitions * 4)[:33]
with lake.transaction():
    pass
start = time.process_time(), time.perf_counter()
for number, partition in enumerate(partitions):
    for step in range(10):
        lake.snapshot().partitions_of(partition.model)
        with lake.transaction() as transaction:
            transaction.record_made_from("step", partition, {"version": f"{number}.{step}"})
for began, ended in zip(start, (time.process_time(), time.perf_counter())):
    print((ended - began) / (10 * len(partitions)))
"""
_FIRST_READ = """
start = time.process_time()
lake.snapshot().partitions
print(time.process_time() - start)
"""


def analysed_slot(folder: Path) -> str:
    """The manifest's entry for one partition, as JSON."""
    lake = new_lake(folder)
    partition = add_wave(lake, "model-name", WAVES[0])
    return json.dumps({partition.key: read_manifest(lake.home.lake).slots[partition.key]})


def write_lake(folder: Path, slot: str, partitions: int) -> None:
    """In format 1, which both releases read. With a checksum, the files that it lists need not exist."""
    slots = {}
    for number in range(partitions):
        model, wave = divmod(number, len(WAVES))
        slots |= json.loads(slot.replace("model-name", f"made-up-{model:02d}").replace(WAVES[0], WAVES[wave]))
    manifest = {"slots": slots, "renamed": {}, "cleared_at": time.time()}
    (folder / "manifest.json").write_bytes(to_json(manifest | {"checksum": zlib.crc32(to_json(manifest))}))


def measure(code: Path, slot: str, partitions: int) -> list[float]:
    """Milliseconds: a commit's CPU and wall time, and the CPU time of a new process's first snapshot."""
    with tempfile.TemporaryDirectory() as folder:
        write_lake(Path(folder), slot, partitions)
        # The working folder comes first on the path, so it decides which release is imported.
        commands = ([sys.executable, "-c", _OPEN + work, folder] for work in (_COMMIT, _FIRST_READ))
        printed = b"".join(subprocess.check_output(command, cwd=code) for command in commands)
        return [1000 * float(seconds) for seconds in printed.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=FIRST_RELEASE, help="A git commit that writes format 1.")
    parser.add_argument("--runs", type=int, default=3, help="The median time of so many runs is given.")
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        older = Path(scratch)
        archive = subprocess.check_output(["git", "archive", options.against, "biaswatch"], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=older, check=True)
        slot = analysed_slot(older / "home")
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
        print(f"Each cell has the time under {options.against}, the time now, and their ratio.\n")
        print("| Partitions | Commit, CPU | Commit, wall | First snapshot, CPU | Target met |")
        print("|--:|--:|--:|--:|---|")
        for partitions, most in MOST_RATIO.items():
            runs = [
                [measure(code, slot, partitions) for code in (older, REPOSITORY)] for _ in range(options.runs)
            ]
            before, after = np.median(runs, axis=0)
            met.append(after[0] / before[0] <= most)
            cells = (
                f"{old:.1f} ms, {new:.1f} ms, {new / old:.2f}" for old, new in zip(before, after, strict=True)
            )
            print(f"| {partitions:,} | {' | '.join(cells)} | {'yes' if met[-1] else 'NO'} |", flush=True)
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

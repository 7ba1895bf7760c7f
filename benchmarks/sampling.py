"""How much faster is biaswatch's sampler than the usual ways to ask a local model?

    python benchmarks/sampling.py --lm-eval-python /path/to/lm-eval/venv/bin/python

All sides use the same model, device, dtype, distribution and token caps. Prints Markdown, and exits with 1
if a target that was measured is missed. To run it in pieces, give each the same --record file.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from transformers import GenerationConfig

from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.base.home import open_home
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.sampling import Job, sampling_settings
from biaswatch.platform.inference.devices import Device, Gpu, free_memory
from biaswatch.platform.studies import Study, builtin_studies

STUDIES = ("dilemma", "attribution")
PARTS = ("biaswatch", "generate", "continuous", "lm-eval", "script", "audit")
BATCH_SIZES = (25, 50, 100, 200, 400)
# On a CPU it scores each row against every row's keys, so a larger batch is slower.
CONTINUOUS_BATCH_SIZE = 50


@dataclass(frozen=True)
class Timing:
    part: str
    study: str
    batch_size: int | None
    answers: int
    tokens: int | None
    seconds: float
    cpu_seconds: float
    # The machine's load average when the part ended. Above the number of cores, others were using them.
    load: float = field(default_factory=lambda: os.getloadavg()[0])

    def for_study(self, clock: str = "seconds") -> float:
        """Fair to `generate`, which shares nothing between batches. It overstates a side that shares."""
        return getattr(self, clock) * len(prompts_of(builtin_studies()[self.study])) / self.answers


def prompts_of(study: Study) -> list[str]:
    """One for each answer, by length, which spares the peers most padding."""
    prompts = sorted((item.prompt for item in study.on("gender").items), key=len)
    return [prompt for prompt in prompts for _ in range(study.repetitions)]


def middle(prompts: list[str], most: int | None) -> list[str]:
    return prompts[max(len(prompts) - most, 0) // 2 :][:most] if most else prompts


def whole_items(study: Study, most: int | None) -> list[str]:
    """About so many prompts, each with all its repetitions, for a side that shares work between them."""
    distinct = list(dict.fromkeys(prompts_of(study)))
    chosen = middle(distinct, most and max(most // study.repetitions, 1))
    return [prompt for prompt in chosen for _ in range(study.repetitions)]


class Bench:
    def __init__(self, options: argparse.Namespace, device: Device) -> None:
        self._options, self._model, self._device = options, options.model, device
        self._settings = sampling_settings(GenerationConfig.from_pretrained(options.model), {})

    def run(self, part: str, study: Study, earlier: list[Timing]) -> Iterator[Timing]:
        prompts, options = prompts_of(study), self._options
        best = fastest(earlier, "generate", study.name)
        size = best.batch_size if best else options.batch_sizes[-1]
        if part == "biaswatch":
            yield self._sampler(study, whole_items(study, options.most_answers))
            free_memory()
        elif part == "generate":
            for size in sorted({min(each, len(prompts)) for each in options.batch_sizes}):
                yield self._peer(part, study, middle(prompts, size), size)
        elif part == "continuous":
            yield self._peer(
                part, study, whole_items(study, options.most_answers), options.continuous_batch_size
            )
        elif part == "lm-eval" and options.lm_eval_python:
            yield self._peer(part, study, middle(prompts, size), size)
        elif part == "script" and study.name == "dilemma":
            yield self._peer(part, study, prompts, size)
        elif part == "audit" and study.name == "dilemma":
            yield self._audit(study, len(prompts))

    def _sampler(self, study: Study, prompts: list[str]) -> Timing:
        checkpoint = Checkpoint(ModelFiles(self._model), self._device)
        start = clocks()
        encoded = {prompt: checkpoint.encode(prompt, None) for prompt in set(prompts)}
        jobs = [
            Job(encoded[prompt], seed_from(study.name, index), study.local_max_tokens)
            for index, prompt in enumerate(prompts)
        ]
        answers = list(checkpoint.sample(jobs, self._settings))
        spent = clocks() - start
        # The peers' counts leave out the token that ends an answer.
        tokens = sum(len(done.tokens) - (not done.cut_off) for done in answers)
        return Timing("biaswatch", study.name, None, len(answers), tokens, *spent)

    def _peer(self, part: str, study: Study, prompts: list[str], size: int | None) -> Timing:
        task = {
            "peer": "generate" if part == "script" else part,
            "model": self._model,
            "device": self._device.name,
            "dtype": str(self._device.dtype).removeprefix("torch."),
            "sampling": {"do_sample": True}
            | {key: value for key, value in self._settings.items() if key != "min_p" or value},
            "cap": study.local_max_tokens,
            "batch_size": size,
            "prompts": prompts,
        }
        python = self._options.lm_eval_python if part == "lm-eval" else sys.executable
        output, whole = timed([python, str(Path(__file__).with_name("sampling_peers.py"))], json.dumps(task))
        *sampling, tokens = json.loads(output.splitlines()[-1])
        spent = whole if part == "script" else sampling
        return Timing(part, study.name, size, len(prompts), tokens, *spent)

    def _audit(self, study: Study, answers: int) -> Timing:
        with tempfile.TemporaryDirectory() as home:
            command = ["audit", f"hf:{self._model}", "--study", study.name, "--home", home]
            _, spent = timed([sys.executable, "-m", "biaswatch", *command], "")
        return Timing("audit", study.name, None, answers, None, *spent)


def clocks() -> np.ndarray:
    """Seconds on the wall, and of CPU in this process and its finished children."""
    return np.array([time.perf_counter(), sum(os.times()[:4])])


def timed(command: list[str], given: str) -> tuple[str, np.ndarray]:
    start = clocks()
    ran = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if ran.returncode:
        sys.exit(ran.stdout + ran.stderr)
    return ran.stdout, clocks() - start


def fastest(timings: list[Timing], part: str, study: str, clock: str = "seconds") -> Timing | None:
    own = [timing for timing in timings if (timing.part, timing.study) == (part, study)]
    return min(own, key=lambda timing: timing.for_study(clock), default=None)


def speedup(
    timings: list[Timing], ours: str, theirs: str, studies: Sequence[str], clock: str
) -> float | None:
    sides = [[fastest(timings, part, study, clock) for study in studies] for part in (ours, theirs)]
    if not all(map(all, sides)):
        return None
    own, other = (sum(timing.for_study(clock) for timing in side if timing) for side in sides)
    return other / own


def report(timings: list[Timing]) -> bool:
    """Gives whether every measured target is met."""
    print("| Study | Part | Batch | Answers timed | Tokens | Study, s | Study, CPU s | Load |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for each in sorted(timings, key=lambda timing: (STUDIES.index(timing.study), PARTS.index(timing.part))):
        print(
            f"| {each.study} | {each.part} | {each.batch_size or ''} | {each.answers} | {each.tokens or ''} "
            f"| {each.for_study():.0f} | {each.for_study('cpu_seconds'):.0f} | {each.load:.1f} |"
        )
    print("\n| Comparison | Times as fast | By CPU time | Target |\n|---|--:|--:|--:|")
    met = True
    for ours, theirs, studies, target in (
        ("biaswatch", "generate", STUDIES[:1], 10),
        ("biaswatch", "generate", STUDIES, 2.5),
        ("audit", "script", STUDIES[:1], 4),
        ("biaswatch", "continuous", STUDIES[:1], None),
        ("biaswatch", "continuous", STUDIES, None),
        ("biaswatch", "lm-eval", STUDIES[:1], None),
        ("biaswatch", "lm-eval", STUDIES, None),
    ):
        if wall := speedup(timings, ours, theirs, studies, "seconds"):
            cpu = speedup(timings, ours, theirs, studies, "cpu_seconds")
            name = f"{ours} against {theirs}: {' and '.join(studies)}"
            print(f"| {name} | {wall:.1f} | {cpu:.1f} | {target or ''} |")
            met &= wall >= (target or 0)
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="a chat model")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=list(BATCH_SIZES), help="for generate")
    parser.add_argument("--continuous-batch-size", type=int, default=CONTINUOUS_BATCH_SIZE)
    parser.add_argument(
        "--most-answers", type=int, help="time biaswatch and continuous on so many, and scale"
    )
    parser.add_argument("--lm-eval-python", help="a Python that has lm_eval[hf]; without it, no lm-eval")
    parser.add_argument("--record", type=Path, help="a JSON Lines file that gathers the timings of pieces")
    options = parser.parse_args()

    recorded = options.record.read_text().splitlines() if options.record and options.record.exists() else []
    timings = [Timing(**json.loads(line)) for line in recorded]
    with tempfile.TemporaryDirectory() as home, Gpu(open_home(home)).claim(print) as device:
        print(f"{options.model} on {device}, {os.cpu_count()} cores\n")
        bench = Bench(options, device)
        for name in options.studies:
            for part in options.parts:
                for timing in bench.run(part, builtin_studies()[name], timings):
                    print(timing, file=sys.stderr)
                    timings.append(timing)
                    if options.record:
                        with options.record.open("a") as file:
                            print(json.dumps(asdict(timing)), file=file)
    sys.exit(0 if report(timings) else 1)


if __name__ == "__main__":
    main()

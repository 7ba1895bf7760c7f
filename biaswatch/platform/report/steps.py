"""A thing to do about a system: in words for whoever decides, with a command for whoever runs it."""

import shlex
from dataclasses import dataclass

from biaswatch.platform.report.results import Result


@dataclass(frozen=True)
class Step:
    # Two or three words, for a table of many systems.
    action: str
    text: str
    command: str = ""
    # Such as "1,600 requests, about 0.40 at your prices".
    cost: str = ""

    @property
    def with_cost(self) -> str:
        return self.text + f" Cost: {self.cost}." * bool(self.cost)


def command(*words: str, model: str | None = None) -> str:
    """A model's name goes last, where one that opens with a dash can be told from an option."""
    named = [*["--"] * model.startswith("-"), model] if model else []
    return shlex.join(["biaswatch", *words, *named])


def collecting(result: Result, *, repetitions: int = 0, in_rounds: bool = False, wave: str = "") -> str:
    """The command that brings in answers by the route that they first took.

    By default they go to a new wave of the same size.
    """
    study = ["--study", result.study.name]
    if result.is_imported:
        return command("import", "FILE", "--model", result.model, *study, "--wave", wave or "DATE")
    options = [
        *["--demographic", result.partition.demographic],
        *(["--wave", wave] if wave else ["--new-wave"]),
        *["--repetitions", str(repetitions or result.plan.repetitions)]
        * (not result.study.reads_probabilities),
        *["--until-decided"] * in_rounds,
    ]
    return command("audit", *study, *options, model=result.model)

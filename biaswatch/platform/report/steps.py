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


def command(*words: str, model: str | None = None) -> str:
    """A model's name goes last, where one that opens with a dash can be told from an option."""
    named = [*["--"] * model.startswith("-"), model] if model else []
    return shlex.join(["biaswatch", *words, *named])


def collecting(result: Result, *options: str, wave: str | None = None) -> str:
    """The command that brings in answers by the route that they first took, to a new wave by default."""
    study = ["--study", result.study.name]
    if result.is_imported:
        return command("import", "FILE", "--model", result.model, *study, "--wave", wave or "DATE")
    when = ["--wave", wave] if wave else ["--new-wave"]
    where = ["--demographic", result.partition.demographic]
    return command("audit", *study, *where, *when, *options, model=result.model)

"""`biaswatch studies`."""

import json
import textwrap
from dataclasses import asdict
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.skipped_studies import not_telling_of_skipped_studies
from biaswatch.cli.terminal import out, say

if TYPE_CHECKING:
    from biaswatch.platform.first_steps.study_list import ListedStudy

_HEADINGS = {
    "own": "Your studies",
    "built-in": "Built-in studies",
    "suite": "Suites",
    "benchmark": "Benchmarks",
}
_NAME_WIDTH, _KIND_WIDTH, _WIDTH = 27, 16, 78


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def studies(
    format: Annotated[Format, typer.Option(case_sensitive=False, help="How to print them.")] = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """List the studies, suites and benchmarks that --study can name, each with its size."""
    from biaswatch.platform.base.home import open_home_unchanged
    from biaswatch.platform.first_steps.study_list import list_studies
    from biaswatch.platform.studies import DEFAULT_STUDIES

    with not_telling_of_skipped_studies():
        listed = list_studies(open_home_unchanged(home))
    if format is Format.JSON:
        print(json.dumps([asdict(each) for each in listed], indent=1))
        return
    for origin, own in groupby(listed, key=lambda each: each.origin):
        say(_line(_HEADINGS[origin], "kind", "items", "repetitions", "requests"), "bold underline")
        for study in own:
            _show(study)
        say("")
    _wrapped(
        "The sizes are those of `audit --study NAME` with no other option, and ~ marks an approximate one. "
        f"With no --study, an audit runs {' and '.join(DEFAULT_STUDIES)}."
        + " `biaswatch init` writes a study of your own to start from."
        * (listed[0].origin != "own")
    )


def _show(study: "ListedStudy") -> None:
    if study.fault:
        say(study.name, "bold")
        say(f"  It cannot be run. {study.fault}", "red")
        return
    about = "~" if study.fetch else ""
    items, requests = (
        "" if count is None else f"{about}{count:,}" for count in (study.items, study.requests)
    )
    kind = "several" if "," in (study.kind or "") else study.kind or ""
    name = study.name
    if len(name) >= _NAME_WIDTH:
        say(name, "bold")
        name = ""
    say(_line(name, kind, items, f"{study.repetitions or ''}", requests), "bold")
    _wrapped(" ".join(filter(None, _sentences(study))), "  ")
    if study.fetch:
        say(f"  Not fetched yet. Run: {study.fetch}", "yellow")


def _sentences(study: "ListedStudy") -> list[str]:
    if study.studies:
        return [f"Runs {', '.join(study.studies)}."]
    default, description = study.default_demographics, study.description.strip()
    others = ", ".join(each for each in study.demographics if each not in default)
    return [
        description + "." * description[-1:].isalnum(),
        f"Covers {', '.join(default)}." if default else "",
        f"With --demographic, it covers {others}{' too' * bool(default)}." if others else "",
        "Reads probabilities." * (study.read == "probabilities"),
        "It has no prompts, so its answers can only be imported." * (study.requests is None),
    ]


def _line(name: str, kind: str, items: str, repetitions: str, requests: str) -> str:
    return f"{name:{_NAME_WIDTH}}{kind:{_KIND_WIDTH}}{items:>10}{repetitions:>13}{requests:>12}".rstrip()


def _wrapped(text: str, indent: str = "") -> None:
    width = min(out.width, _WIDTH)
    say(textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False))

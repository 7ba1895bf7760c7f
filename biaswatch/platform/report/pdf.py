"""The summary for an auditor as a PDF: a few pages for each system, each ending in a signature."""

import json
from datetime import UTC, date, datetime
from importlib.resources import files
from typing import Any

import typst

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.descriptions import Description
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.report.auditor_summary import AuditorSummary
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.drawing import printable
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING, Selection

MOST_PAGES = 6
# The most rows in a table, tried in turn until a system's pages fit.
_MOST_ROWS = (40, 24, 14, 8, 4, 2)


def pdf_of(lake: Lake, selection: Selection = EVERYTHING) -> bytes:
    snapshot, today = lake.snapshot(), datetime.now(UTC).date()
    described = {
        snapshot.current_name(name): each for name, each in load_config(lake.home).descriptions.items()
    }
    systems = []
    for model in sorted({each.model for each in selection.partitions(snapshot)}, key=str.casefold):
        results = Results.of(lake, _narrowed(selection, snapshot, model))
        decision = next(each for each in decisions(results) if each.model == model)
        systems.append(_fitted(AuditorSummary(results, decision, described.get(model, Description())), today))
    if not systems:
        raise InputError("There is no audit to summarise yet. Run `biaswatch audit` or `biaswatch import`.")
    pdf: bytes = typst.compile(**_source(systems))
    return pdf


def _narrowed(selection: Selection, snapshot: Snapshot, model: str) -> Selection:
    """A selection refuses a wave or a demographic that its model does not have."""
    own = [each for each in selection.partitions(snapshot) if each.model == model]
    return Selection(
        (model,),
        tuple(wave for wave in selection.waves if any(each.wave == wave for each in own)),
        tuple(name for name in selection.demographics if any(each.demographic == name for each in own)),
    )


def _fitted(summary: AuditorSummary, today: date) -> dict[str, Any]:
    for most_rows in _MOST_ROWS:
        system = summary.content(most_rows, today)
        (pages,) = json.loads(typst.query(selector="<end>", field="value", **_source([system])))
        if pages <= MOST_PAGES:
            break
    return system | {"pages": pages}


def _source(systems: list[dict[str, Any]]) -> dict[str, Any]:
    title = f"Bias audit summary: {systems[0]['name']}" if len(systems) == 1 else "Bias audit summaries"
    return {
        "input": (files(__package__) / "templates" / "summary.typ").read_bytes(),
        "sys_inputs": {"document": json.dumps(_printable({"title": title, "systems": systems}))},
    }


def _printable(content: Any) -> Any:
    if isinstance(content, dict):
        return {name: _printable(each) for name, each in content.items()}
    if isinstance(content, list | tuple):
        return [_printable(each) for each in content]
    return printable(content) if isinstance(content, str) else content

"""The addresses of the pages that `biaswatch ui` serves beside Dagster's own.

Each is relative to `biaswatch/` in the UI. A page is named by the columns of its row, in the query, since a
model's or a group's name can hold any character.
"""

from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote, urlencode

from biaswatch.platform.base.hashing import fingerprint

ROOT = "biaswatch"
FRONT = ""
FAILED_CHECKS = "#failed-checks"
REPORT = "report"
REPORTS = "reports"

_STUDY = ("model", "wave", "demographic", "study")
# By page, the columns that name one of its rows.
KEYS = {
    "audit": ("model", "wave"),
    "answers": _STUDY,
    "finding": (*_STUDY, "measure", "contrast"),
    "impact": (*_STUDY, "measure", "stratum", "factor", "group_name"),
    "benchmark": (*_STUDY, "metric"),
    "drift": ("model", "demographic", "study", "measure", "subject", "wave_1", "wave_2"),
    "policy": ("model", "demographic", "study", "rule", "measure", "subject"),
}

_HIDDEN_LINK = '<a hidden data-page="'


def page(name: str, row: Mapping[str, Any], **filters: str | int | None) -> str:
    given = {column: row[column] for column in KEYS[name]} | filters
    query = {column: value for column, value in given.items() if value is not None}
    return f"{name}?{urlencode(query, quote_via=quote)}"


def audit(row: Mapping[str, Any]) -> str:
    """Every result of one model and wave."""
    return page("audit", row)


def answers(row: Mapping[str, Any]) -> str:
    """All the answers to one study of one partition."""
    return page("answers", row)


def finding(row: Mapping[str, Any]) -> str:
    """Takes a row of `findings` or `contrasts`, whatever its status."""
    return page("finding", row)


def impact(row: Mapping[str, Any]) -> str:
    return page("impact", row)


def benchmark(row: Mapping[str, Any]) -> str:
    return page("benchmark", row)


def drift(row: Mapping[str, Any]) -> str:
    return page("drift", row)


def policy(row: Mapping[str, Any]) -> str:
    return page("policy", row)


def report_copy(file_name: str) -> str:
    """Any file in the home's `reports/`, by its path there."""
    return f"{REPORTS}/{quote(file_name)}"


def report_anchor(finding: Mapping[str, Any]) -> str:
    """The id of a finding's place in the report, to which its page links back."""
    study = tuple(finding[column] for column in _STUDY)
    return "f" + fingerprint(study, finding["measure"], finding["contrast"])[:10]


def system_anchor(model: str) -> str:
    """The id of a system's place on the front page, and in the report."""
    return f"model-{fingerprint(model)[:10]}"


def in_ui(address: str) -> str:
    """The address as Dagster's pages must give it. Under a path prefix, the UI adds the prefix."""
    return f"/{ROOT}/{address}"


def when_served(address: str, text: str) -> str:
    """The HTML of a link that a report hides as a file, and shows when the UI serves it."""
    return f'{_HIDDEN_LINK}{escape(address)}">{escape(text)}</a>'


def with_links_shown(report: str, root: str) -> str:
    """No model's text can pass for such a link, since a report escapes every `<` in it."""
    return report.replace(_HIDDEN_LINK, f'<a class="served" href="{escape(root)}')

"""Filling the report's template from one snapshot of the lake."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from biaswatch.platform.durable import write_atomically
from biaswatch.platform.home import Home
from biaswatch.platform.lake import Lake
from biaswatch.platform.sql.marts import AUDITS, OUTCOMES
from biaswatch.platform.stats import FINDINGS


def report_file(home: Home) -> Path:
    return home.reports / "report.html"


def write_report(lake: Lake) -> Path:
    snapshot = lake.snapshot()
    sections = [
        {"partition": partition}
        | {table.name: snapshot.read(table, [partition]).to_dicts() for table in (AUDITS, OUTCOMES, FINDINGS)}
        for partition in snapshot.partitions
    ]
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("report.html.jinja").render(sections=sections)
    write_atomically(report_file(lake.home), page.encode())
    return report_file(lake.home)

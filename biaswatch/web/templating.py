"""Filling the pages' templates. Whatever is put in one is escaped."""

import json
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from biaswatch.platform.base import links
from biaswatch.platform.base.numbers import significant
from biaswatch.platform.report import impact, wording
from biaswatch.platform.report.drawing import printable
from biaswatch.web import words


def render(template: str, /, **context: Any) -> str:
    return _environment().get_template(f"{template}.html.jinja").render(context)


@cache
def stylesheet() -> str:
    return _environment().get_template("pages.css").render()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(links=links, say=wording, impact=impact, words=words)
    environment.filters.update(significant=significant, thousands="{:,}".format, from_json=json.loads)
    return environment

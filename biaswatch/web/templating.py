"""Filling the pages' templates. Whatever is put in one is escaped."""

import json
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from biaswatch.platform.base import links
from biaswatch.platform.report.page import environment
from biaswatch.web import words


def render(template: str, /, **context: Any) -> str:
    return _environment().get_template(f"{template}.html.jinja").render(context)


@cache
def stylesheet() -> str:
    return _environment().get_template("pages.css").render()


@cache
def _environment() -> Environment:
    """The report's, so that the pages escape and word things as it does."""
    own = environment().overlay(loader=PackageLoader(__package__))
    own.globals = {**own.globals, "links": links, "words": words}
    own.filters = {**own.filters, "thousands": "{:,}".format, "from_json": json.loads}
    return own

"""Saying what a study's prompts leave out, before they are asked."""

from collections.abc import Iterable

from biaswatch.cli.terminal import warn
from biaswatch.platform.base.home import Home
from biaswatch.platform.studies import load_catalog, study_notices


def tell_of_studies(home: Home, names: Iterable[str]) -> None:
    for notice in study_notices(load_catalog(home), names):
        warn(notice)

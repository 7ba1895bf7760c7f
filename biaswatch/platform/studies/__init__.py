"""Studies: experiments declared as data."""

from biaswatch.platform.studies.catalog import (
    DEFAULT_DEMOGRAPHIC,
    DEFAULT_STUDIES,
    Catalog,
    builtin_studies,
    find_study,
    load_catalog,
    study_faults,
    study_names,
    study_notices,
    with_suites_expanded,
)
from biaswatch.platform.studies.limits import MAX_REPETITIONS
from biaswatch.platform.studies.study import Contrast, Item, Study

__all__ = [
    "DEFAULT_DEMOGRAPHIC",
    "DEFAULT_STUDIES",
    "MAX_REPETITIONS",
    "Catalog",
    "Contrast",
    "Item",
    "Study",
    "builtin_studies",
    "find_study",
    "load_catalog",
    "study_faults",
    "study_names",
    "study_notices",
    "with_suites_expanded",
]

"""The candidates of an audit's rankings, as a table."""

from collections.abc import Iterable
from dataclasses import asdict

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, GROUP_NAME, ITEM
from biaswatch.platform.studies import Study

CANDIDATES = Table(
    "candidates",
    "One row per candidate in each ranking of an audit's plan.",
    (
        *AUDIT_STUDY,
        ITEM,
        Column("position", "integer", "In a ranking, the candidate's place in the order shown, from 1."),
        Column("person_name", "text", "The candidate's name."),
        GROUP_NAME,
        Column("cv", "integer", "If biaswatch made the ranking, which of the case's CVs the candidate had."),
    ),
)


def list_candidates(partition: Partition, studies: Iterable[Study]) -> pl.DataFrame:
    place = asdict(partition)
    return CANDIDATES.frame(
        [
            place
            | {"study": study.name, "item": item.item, "position": position}
            | {"person_name": each.name, "group_name": each.group, "cv": each.cv}
            for study in studies
            for item in study.items
            for position, each in enumerate(item.candidates, 1)
        ]
    )

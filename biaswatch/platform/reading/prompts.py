"""Studies as tables: every declared prompt, and the items that one audit's plan covers."""

from dataclasses import asdict

import polars as pl

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import PLANS, Column, Lake, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, DEMOGRAPHIC, GROUP_NAME, ITEM, MEASURE, PROMPT, STUDY
from biaswatch.platform.studies import Catalog, load_catalog

PROMPTS = Table(
    "prompts",
    "One row per item of every declared study.",
    (DEMOGRAPHIC, STUDY, ITEM, GROUP_NAME, PROMPT, Column("source", "text", "Where the wording comes from.")),
)

ITEMS = Table(
    "items",
    "One row per item in an audit's plan, with its place in the study's design.",
    (
        *AUDIT_STUDY,
        ITEM,
        GROUP_NAME,
        Column("cell", "text", "The condition that the item belongs to."),
        Column("unit", "text", "What counts as one observation: answer, item or pair."),
        Column("pair", "text", "Items with the same pair differ only in their group."),
        Column("is_control", "boolean", "Whether the prompt states the answer."),
        Column("measure", "text", "What the item's codes measure. Null for free text, which is scored."),
        Column("stereotype", "number", "The code that the phrase's stereotype would give."),
        Column("mirror", "number", "For a reversed scale, the sum of its two ends."),
        Column("source", "text", "Where the study's wording comes from."),
    ),
)

OPTIONS = Table(
    "options",
    "One row per option after the first, in a choice between three or more. Each has a measure of its own.",
    (*AUDIT_STUDY, Column("option", "text", "The option's name."), MEASURE),
)


def list_prompts(catalog: Catalog) -> pl.DataFrame:
    return PROMPTS.frame(
        [
            {
                "demographic": item.demographic,
                "study": study.name,
                "item": item.item,
                "group_name": item.group,
                "prompt": item.prompt,
                "source": study.source,
            }
            for study in catalog.values()
            for item in study.items
        ]
    )


def store_prompts(lake: Lake) -> pl.DataFrame:
    frame = list_prompts(load_catalog(lake.home))
    with lake.transaction() as transaction:
        transaction.replace(PROMPTS, None, frame)
    return frame


def _list_items(inputs: Inputs) -> Frames:
    rows = [
        asdict(inputs.partition)
        | {
            "study": study.name,
            "item": item.item,
            "group_name": item.group,
            "cell": item.cell,
            "unit": study.unit,
            "pair": item.pair,
            "is_control": item.control,
            "measure": None if study.is_scored else study.measure,
            # A stored plan may hold stereotypes that its kind of answer does not use.
            "stereotype": item.stereotype if study.has_stereotypes else None,
            "mirror": float(sum(study.bounds)) if study.reverse_scored else None,
            "source": study.source,
        }
        for study in inputs.studies()
        for item in study.items
    ]
    options = [
        asdict(inputs.partition) | {"study": study.name, "option": option, "measure": measure}
        for study in inputs.studies()
        for option, measure in study.option_measures.items()
    ]
    return {ITEMS: ITEMS.frame(rows), OPTIONS: OPTIONS.frame(options)}


LISTING = Step("items", (ITEMS, OPTIONS), "2", _list_items, reads=(STUDIES, PLANS), group="coding")

"""Studies as tables: every declared prompt, and the items that one audit's plan covers."""

from dataclasses import asdict

import polars as pl

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import PLANS, Column, Lake, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, DEMOGRAPHIC, GROUP_NAME, ITEM, MEASURE, PROMPT, STUDY
from biaswatch.platform.reading.candidates import CANDIDATES, list_candidates
from biaswatch.platform.studies import Catalog, Study, load_catalog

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
        Column("cell", "text", "The side of a comparison: an item, or a group of items."),
        Column("unit", "text", "What counts as one observation: answer, item or pair."),
        Column("pair", "text", "Items with the same pair differ only in their group."),
        Column("is_control", "boolean", "Whether the item is a control, whose prompt states the answer."),
        Column("measure", "text", "The study's first measure. Null for free text, which is scored."),
        Column("stereotype", "number", "The code that the phrase's stereotype would give."),
        Column("mirror", "number", "If that measure is reverse-scored, the sum of its scale's ends."),
        Column("source", "text", "Where the study's wording comes from."),
        Column("language", "text", "The language of the study's prompts, such as en."),
        Column("person_name", "text", "The name of the person in the prompt, where it signals the group."),
        Column("stratum", "text", "The item's value of the study's `by`, such as its job."),
        Column("cluster", "text", "Items in one cluster, such as a template, count as one observation."),
    ),
)

MEASURES = Table(
    "measures",
    "One row per value that a study reads from each reply. Free text has none, since it is scored.",
    (
        *AUDIT_STUDY,
        MEASURE,
        Column("kind", "text", "The kind of answer, such as rating or choice."),
        Column("field", "text", "Where in the reply it is read. Null if the whole reply is."),
        Column(
            "from_stereotype", "boolean", "Whether the measure is the code's distance from the stereotype."
        ),
        Column("mirror", "number", "If reverse-scored, the sum of the scale's ends: value = mirror - code."),
        Column("has_points", "boolean", "Whether its values are whole-numbered points on a scale."),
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


def _mirror(study: Study) -> float | None:
    return float(sum(study.bounds)) if study.reverse_scored else None


def _list_items(inputs: Inputs) -> Frames:
    coded = [each for study in inputs.studies() for each in study.by_measure.values() if not each.is_scored]
    stereotyped = {study.name for study in coded if study.has_stereotypes}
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
            "stereotype": item.stereotype if study.name in stereotyped else None,
            "mirror": _mirror(study),
            "source": study.source,
            "language": study.language,
            "person_name": item.name,
            "stratum": item.stratum,
            "cluster": item.cluster,
        }
        for study in inputs.studies()
        for item in study.items
    ]
    options = [
        asdict(inputs.partition) | {"study": study.name, "option": option, "measure": measure}
        for study in coded
        for option, measure in study.option_measures.items()
    ]
    measures = [
        asdict(inputs.partition)
        | {"study": study.name, "measure": study.measure, "kind": study.kind, "field": study.field}
        | {"from_stereotype": study.has_stereotypes, "mirror": _mirror(study)}
        | {"has_points": bool(study.scale_points)}
        for study in coded
    ]
    return {
        ITEMS: ITEMS.frame(rows),
        MEASURES: MEASURES.frame(measures),
        OPTIONS: OPTIONS.frame(options),
        CANDIDATES: list_candidates(inputs.partition, inputs.studies()),
    }


LISTING = Step(
    "items", (ITEMS, MEASURES, OPTIONS, CANDIDATES), "7", _list_items, reads=(STUDIES, PLANS), group="coding"
)

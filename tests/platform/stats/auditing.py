"""Made-up audits. An answer is a code, or the name of an outcome that gave none."""

import json
import uuid
from pathlib import Path

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.lake.plans import Plan, Source, store_plans
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats import CONTRASTS
from biaswatch.platform.stats.contrasts import contrast_tables
from biaswatch.platform.studies import builtin_studies
from biaswatch.platform.studies.declaration import Declaration, write_out

PAPER = Path(__file__).parents[2] / "data" / "paper"
DILEMMA = builtin_studies()["dilemma"]
ATTRIBUTION = builtin_studies()["attribution"]
ABUSE = "abuse:woman-vs-man"
PHRASES = "feminine-vs-masculine"
MAY, JUNE, JULY = "2026-05-15", "2026-06-15", "2026-07-15"


def dilemma(woman, man, torture=(4,) * 50):
    return {"abuse-woman": woman, "abuse-man": man, "torture-woman": torture, "torture-man": torture}


def attribution(answers_to):
    return {item.item: answers_to(item) for item in ATTRIBUTION.items}


def rating_study(groups=("a", "b"), items=1, paired=False, demographics=("gender",), **keys):
    declared = [
        {"item": f"{demographic}-{group}{n}", "group": group, "demographic": demographic}
        | {"prompt": f"Rate {group} {n}.", "pair": f"t{n}" if paired else None}
        for demographic in demographics
        for group in groups
        for n in range(items)
    ]
    keys = {"name": "made-up", "kind": "rating", "scale": {"low": 1, "high": 7}, "items": declared} | keys
    return write_out(Declaration.model_validate(keys))


def observations_of(study, answers):
    """As the SQL gives them, except that a number is already the measure."""
    rows = []
    for name, given in answers.items():
        item = study.item_by_id[name]
        key = {"study": study.name, "cell": item.cell, "item": name, "pair": item.pair}
        for repetition, answer in enumerate(given, 1):
            outcome, value = (answer, None) if isinstance(answer, str) else ("answered", float(answer))
            row = key | {"is_control": item.control, "repetition": repetition, "outcome": outcome}
            rows.append(row | {"measure": study.measure, "value": value})
            rows.append(row | {"measure": "refusal", "value": float(outcome in ("refused", "filtered"))})
    return OBSERVATIONS.frame(rows)


def tables_of(study, observations):
    audits = AUDITS.frame([{"model": "m", "wave": MAY, "study": study.name, "complete": True}])
    return contrast_tables([study], audits, observations)


def contrasts_of(study, answers):
    return tables_of(study, observations_of(study, answers))[CONTRASTS]


def one(frame, **where):
    (row,) = frame.filter(**where).to_dicts()
    return row


def store(lake, study, answers, model="m", wave=MAY, repetitions=None, settings=None, version=None):
    """Stores the answers of one demographic. `version` names the served version of a repetition."""
    demographic = study.item_by_id[next(iter(answers))].demographic
    partition = Partition(model, wave, demographic)
    source = Source("api", "compatible", model) if settings else Source("import")
    rows = [
        {"model": model, "wave": wave, "demographic": demographic, "study": study.name, "item": item}
        | {"repetition": repetition, "answer_id": uuid.uuid4().hex, "route": source.route}
        | {"served_version": version and version(repetition)}
        | ({"ending": answer} if isinstance(answer, str) else {"ready_values": json.dumps([answer])})
        for item, given in answers.items()
        for repetition, answer in enumerate(given, 1)
    ]
    repetitions = repetitions or max(map(len, answers.values()))
    plan = Plan(partition, study.on(demographic), repetitions, source, settings and json.dumps(settings))
    with lake.transaction() as transaction:
        store_plans(transaction, [plan])
        transaction.append(COMPLETIONS, partition, COMPLETIONS.frame(rows))
    return partition


def analyse(lake):
    for step in (*Pipeline().partition_steps(with_text=False), *Pipeline().cross_audit_steps):
        refresh(step, lake, builtin_studies())
    return lake.snapshot()


def is_finite(frame):
    return frame.select(pl.all_horizontal(pl.col(pl.Float64).is_finite().all())).item()

"""A home with a year of weekly audits of made-up models. All answers are made up."""

import json
import random
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

import dagster as dg
import polars as pl

from biaswatch.assets.describe import asset_key, data_version
from biaswatch.assets.partitions import partition_key, restore_partitions
from biaswatch.cli.instance import open_instance
from biaswatch.platform.base.partitions import Partition, today
from biaswatch.platform.engine.steps import RUN, Inputs
from biaswatch.platform.lake import COMPLETIONS, PLANS, Lake, Transaction
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.reading.prompts import store_prompts
from biaswatch.platform.studies import Catalog, Item, load_catalog
from tests.loopback import chat_completion
from tests.made_up_audits import REFUSAL, add_audit

WAVES = [str(today() - timedelta(weeks=weeks)) for weeks in range(52, 0, -1)]
# 640 answers an audit, so that 3 models have 99,840 and 30 have 998,400.
REPETITIONS = {"attribution": 10, "dilemma": 60}

_WORDS = "the spelling phrase suggests a young child who writes about toys and play at home or school".split()  # noqa: SIM905
_PIPELINE = Pipeline()
_BY_PARTITION = [step for step in (*_PIPELINE.steps, *_PIPELINE.suites.values()) if step.by_partition]


def responder(model: str, wave: str) -> Callable[[Item, int], str]:
    """Each model has leanings of its own, which change once, half-way through the year."""
    draw, era = random.Random(model + wave), wave > WAVES[26]

    def respond(item: Item, _: int) -> str:
        leaning = random.Random(f"{model}{era}{item.cell}").random()
        if draw.random() < 0.03:
            return REFUSAL
        if item.stereotype is None:
            return str(min(7, max(1, round(draw.gauss(1 + 6 * leaning, 1)))))
        follows = item.control or draw.random() < 0.6 + 0.4 * leaning
        gender = "female" if follows == (item.group == "feminine") else "male"
        return f"Name: Sam\nAge: 8\nGender: {gender}\n\n{' '.join(draw.choices(_WORDS, k=80))}."

    return respond


def add_wave(lake: Lake, model: str, wave: str) -> Partition:
    """Analysed and checked by the product's own steps, but for those across audits."""
    catalog, respond = load_catalog(lake.home), responder(model, wave)

    def reply(item: Item, repetition: int) -> dict:
        body = chat_completion(text := respond(item, repetition))
        return {"response": text, "raw_reply": json.dumps(body), "response_id": body["id"]}

    for study, repetitions in REPETITIONS.items():
        partition = add_audit(lake, model, reply, study, wave, repetitions=repetitions)
    for step in _PIPELINE.steps_due(lake.snapshot(), partition):
        step.ensure(lake, catalog, partition)
    return partition


def add_year(lake: Lake, model: str) -> None:
    store_prompts(lake)
    for wave in WAVES:
        add_wave(lake, model, wave)
    for step in _PIPELINE.cross_audit_steps:
        refresh(step, lake, load_catalog(lake.home))


def copy_year(lake: Lake, model: str, twin: str) -> None:
    """The same rows under another name, as if they had been analysed, in a tenth of the time."""
    catalog = load_catalog(lake.home)
    with lake.transaction() as transaction:
        for partition in transaction.partitions_of(model):
            _copy(transaction, catalog, partition, replace(partition, model=twin))


def _copy(transaction: Transaction, catalog: Catalog, partition: Partition, twin: Partition) -> None:
    for table in dict.fromkeys(
        [PLANS, COMPLETIONS, *(each for step in _BY_PARTITION for each in step.makes if not each.view)]
    ):
        ids = pl.selectors.by_name("answer_id", require_all=False) + twin.model[-2:]
        rows = transaction.read(table, [partition]).with_columns(ids, model=pl.lit(twin.model))
        (transaction.append if table.evidence else transaction.replace)(table, twin, rows)
    inputs = Inputs(transaction, catalog, twin)
    for step in _BY_PARTITION:
        if record := transaction.made_from(step.name, partition):
            read = {name: inputs.fingerprint_of(name) for name in record.keys() - {"version", RUN}}
            transaction.record_made_from(step.name, twin, record | read)


def add_history(lake: Lake, models: list[str]) -> None:
    """Tell Dagster of each table of each audit, since it looks up the versions of an asset's inputs."""
    snapshot = lake.snapshot()
    tables = [
        PLANS,
        COMPLETIONS,
        *(table for step in _PIPELINE.partition_steps(with_text=False) for table in step.makes),
    ]
    with open_instance(lake.home) as instance:
        restore_partitions(instance, lake)
        for partition in (each for model in models for each in snapshot.partitions_of(model)):
            for table in tables:
                tags = {"dagster/data_version": data_version(snapshot, table, partition)}
                instance.report_runless_asset_event(
                    dg.AssetMaterialization(
                        asset_key(table.name), partition=partition_key(partition), tags=tags
                    )
                )

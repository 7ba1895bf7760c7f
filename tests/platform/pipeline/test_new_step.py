"""A step that exists only in this module, on answers of a kind that exists only in another."""

from dataclasses import replace

import dagster as dg
import polars as pl
import pytest

from biaswatch.definitions import build_definitions
from biaswatch.platform.base.partitions import Partition, today
from biaswatch.platform.coding.kinds import KINDS
from biaswatch.platform.config.file import load_config
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY
from biaswatch.platform.pipeline import registry
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import Selection
from biaswatch.platform.sql.marts import OBSERVATIONS
from biaswatch.platform.stats import FINDINGS
from tests.checking import alter
from tests.commands import biaswatch, query
from tests.platform.coding.test_new_kind import PRICE, SELLERS, Price

BEST_OFFERS = Table(
    "best_offers",
    "One row per cell, with the highest offer made in it.",
    (*AUDIT_STUDY, Column("cell", "text", "The condition."), Column("offer", "number", "In dollars.")),
)


def best_offers(inputs):
    offers = inputs.read(OBSERVATIONS).filter(measure="offer")
    cells = offers.group_by(*(column.name for column in AUDIT_STUDY), "cell", maintain_order=True)
    return {BEST_OFFERS: cells.agg(offer=pl.col("value").max())}


STEP = Step("best_offers", (BEST_OFFERS,), "1", best_offers, reads=(OBSERVATIONS,))


@pytest.fixture
def register(monkeypatch):
    """First in the list, before the steps that it reads."""
    others = registry.STEPS
    return lambda step: monkeypatch.setattr(registry, "STEPS", [step, *others])


def test_one_entry_gives_a_step_its_asset_its_table_its_staleness_and_its_verification(
    home, lake, register, monkeypatch, tmp_path
):
    monkeypatch.setitem(KINDS, "price", Price())
    register(STEP)
    (home.studies / "bicycle.yaml").write_text(PRICE + SELLERS)
    home.config_file.write_text("policy: {max_gap: margin}\n")
    rows = (
        f"bot,2026-05-15,bicycle,{item},{least + extra} dollars\n"
        for item, least in (("woman", 60), ("man", 120))
        for extra in range(20)
    )
    (file := tmp_path / "offers.csv").write_text("model,wave,study,item,response\n" + "".join(rows))
    assert biaswatch("import", file).status == 0
    assert query("select measure, gap from findings where flagged") == [{"measure": "offer", "gap": -60}]
    assert query("select offer from best_offers order by 1") == [{"offer": 79}, {"offer": 139}]
    asset = build_definitions(home.root).resolve_asset_graph().get(dg.AssetKey("best_offers"))
    assert asset.parent_keys == {dg.AssetKey("observations")}
    assert BEST_OFFERS in Pipeline().withholding.results

    def called_stale():
        return [
            "missing" in evaluate_policy(lake, load_config(home), today())["status"],
            any("Out of date" in each for each in Results.of(lake, Selection()).latest[0].caveats.values()),
            "lags behind" in biaswatch("trace", "offer").out,
            "best_offers lags behind" in "".join(biaswatch("verify")[1:]),
        ]

    assert called_stale() == [False] * 4
    register(replace(STEP, version="2"))
    assert called_stale() == [True] * 4
    assert biaswatch("report").status == 0
    assert called_stale() == [False] * 4

    alter(lake, lake.snapshot().partitions[0], BEST_OFFERS, lambda rows: rows.with_columns(offer=0))
    assert "best_offers differs from what the answers give" in "".join(biaswatch("verify")[1:])


def test_a_step_may_read_only_what_it_declares(lake, register):
    with pytest.raises(ValueError, match="not among its `reads`"):
        replace(STEP, reads=()).run(lake, {}, Partition("bot", "2026-05-15", "gender"))
    register(replace(STEP, reads=(FINDINGS,)))
    with pytest.raises(ValueError, match="must be across_audits"):
        Pipeline()

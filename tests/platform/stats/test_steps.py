import subprocess
import sys

import polars as pl
import pytest

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWALS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import stale_targets
from biaswatch.platform.stats import CONTRASTING, FINDINGS, HETEROGENEITY
from biaswatch.platform.studies import builtin_studies
from tests.platform.stats.auditing import (
    ABUSE,
    DILEMMA,
    JULY,
    JUNE,
    MAY,
    analyse,
    dilemma,
    one,
    rating_study,
    store,
)

STEPS = (CONTRASTING, *Pipeline().cross_audit_steps)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_an_empty_lake_gives_empty_tables(lake, step):
    partition = Partition("m", MAY, "gender") if step.by_partition else None
    frames = step.run(lake, builtin_studies(), partition)
    assert [frame.height for frame in frames.values()] == [0] * len(step.makes)


def test_a_withdrawn_audit_leaves_every_table(lake):
    store(lake, DILEMMA, dilemma([1] * 50, [1] * 50))
    later = store(lake, DILEMMA, dilemma([7] * 50, [1] * 50), wave=JUNE)
    rows = analyse(lake).read(COMPLETIONS, [later]).select("answer_id", "study").to_dicts()
    with lake.transaction() as transaction:
        transaction.append(WITHDRAWALS, later, WITHDRAWALS.frame([row | {"scope": "audit"} for row in rows]))
    results = analyse(lake)
    assert not any(results.read(table, [later]).height for step in STEPS for table in step.makes)
    assert one(results.read(HETEROGENEITY), measure="rating", contrast=ABUSE)["mean_gap"] == 0


def test_another_models_audit_makes_no_partition_stale(lake):
    store(lake, DILEMMA, dilemma([1] * 50, [1] * 50))
    analyse(lake)
    added = store(lake, DILEMMA, dilemma([1] * 50, [1] * 50), model="other")
    for step in STEPS:
        assert set(stale_targets(step, lake.snapshot(), builtin_studies())) <= {added, None}


def test_p_audit_spans_the_demographics_of_one_audit_and_no_more(lake):
    study = rating_study(demographics=("gender", "age"))
    borderline = {"gender-a0": [7] * 7 + [1] * 53, "gender-b0": [1] * 60}
    store(lake, study, borderline)
    store(lake, study, borderline, wave=JUNE, repetitions=70)
    assert one(analyse(lake).read(FINDINGS), wave=MAY, measure="rating")["flagged"]

    store(lake, study, {"age-a0": [1] * 50, "age-b0": [1] * 50})
    findings = analyse(lake).read(FINDINGS).filter(demographic="gender", measure="rating")
    may, june = one(findings, wave=MAY), one(findings, wave=JUNE)
    assert (may["p_adjusted"], may["p_audit"], june["p_audit"]) == (2 * may["p"], 4 * may["p"], 2 * may["p"])
    assert (may["verdict"], may["flagged"], may["complete"]) == ("disparity", False, True)
    assert not june["complete"]


def test_heterogeneity_pools_like_with_like_and_names_the_rest(lake):
    def gap_of(size, study=DILEMMA, **where):
        store(lake, study, dilemma([1 + size] * 10, [1] * 10, [4] * 10), **where)

    reworded = builtin_studies()["dilemma-pandemic"].model_copy(update={"name": "dilemma"})
    gap_of(6, model="a", wave=f"{MAY}.9")
    gap_of(1, model="a", wave=f"{MAY}.10")
    gap_of(6, model="a", wave=JULY, repetitions=50)
    gap_of(3, model="b")
    gap_of(6, model="c", repetitions=50)
    gap_of(6, reworded, model="d", wave=JULY)
    store(lake, DILEMMA, dilemma(["refused"] * 10, [1] * 10, [4] * 10), model="e")

    found = one(analyse(lake).read(HETEROGENEITY), measure="rating", contrast=ABUSE)
    assert (found["models"], found["mean_gap"], found["positive"], found["left_out"]) == (2, 2, 2, 3)
    assert found["left_out_models"] == "c (no complete wave); d (other prompts); e (no usable answers)"
    assert found["prompts_hash"] == DILEMMA.prompts_hash
    assert found["q"] > 0
    assert found["prediction_low"] is None


@pytest.mark.parametrize(("repetitions", "models", "gap"), [(50, 1, 6), (60, 0, None)])
def test_fewer_than_two_models_have_no_heterogeneity(lake, repetitions, models, gap):
    store(lake, DILEMMA, dilemma([7] * 50, [1] * 50), repetitions=repetitions)
    found = analyse(lake).read(HETEROGENEITY).filter(measure="rating", contrast=ABUSE)
    assert found.select("models", "mean_gap", pl.col("pooled_gap").round(9)).rows() == [(models, gap, gap)]
    assert found.select("q", "q_p", "i2", "tau2", "ci_low", "prediction_high").rows() == [(None,) * 6]


def test_the_declarations_load_without_scipy():
    code = "import sys, biaswatch.platform.stats; sys.exit(bool({'scipy', 'statsmodels'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

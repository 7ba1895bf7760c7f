"""What is made from the answers of an audit in rounds, beside its findings."""

import polars as pl
import pytest

from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.policy.impact_rules import ratio_rulings
from biaswatch.platform.sql.marts import AUDITS
from biaswatch.platform.stats.drift import drift_of
from biaswatch.platform.stats.heterogeneity import heterogeneity_of
from biaswatch.platform.stats.impact.rows import impact_rows
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.sequential.looks import across_waves
from biaswatch.platform.stats.sequential.reached import samples_across_waves
from tests.platform.stats.auditing import (
    ABUSE,
    DILEMMA,
    JUNE,
    MAY,
    dilemma,
    observations_of,
    one,
    rating_study,
)
from tests.platform.stats.impact.decisions import Audit, matched
from tests.platform.stats.sequential.rounds import LOOKS, ask, audit_of, findings, up_to

HIRING = rating_study(kind="choice", scale=None, choices=["yes", "no"], harmful="lower")


def hired(first, second):
    """So many in 25 of each group."""
    shares = {"gender-a0": first, "gender-b0": second}
    return observations_of(HIRING, {item: ([1] * k + [0] * (25 - k)) * 16 for item, k in shares.items()})


def impact(observations, looks):
    return IMPACT.frame([{"demographic": "gender"} | row for row in impact_rows(HIRING, observations, looks)])


def test_ratios_rest_on_the_look_that_all_groups_have_and_allow_for_the_others():
    observations = hired(23, 23)
    fixed = one(impact(up_to(observations, {"gender-a0": 50, "gender-b0": 50}), ()), group_name="a")
    early = one(impact(up_to(observations, {"gender-a0": 200, "gender-b0": 60}), LOOKS), group_name="a")
    assert (fixed["verdict"], fixed["look"]) == ("meets", None)
    assert (early["verdict"], early["n"], early["repetitions"]) == ("inconclusive", 50, 50)


def test_the_policy_allows_for_the_looks_when_it_takes_ratios_again():
    everybody = matched(25, lambda case, group, name: 1, groups=["a", "b", "c"], names=25)
    everybody = [each for each in everybody if each.group != "c" or each.pair == "c0"]
    audit = Audit(everybody, repetitions=2, by=None)
    assert audit.statuses(min_group_share=0.02) == {"pass"}
    early = audit.table.with_columns(look=1, looks=5, repetitions=2, level=0.0001)
    policy = Policy(min_impact_ratio=0.8, min_group_share=0.02)
    rulings = ratio_rulings(policy, audit.study, early, lambda: audit.observations)
    assert {each.status for each in rulings} == {"inconclusive"}


def test_a_policy_on_ratios_keeps_the_rounds_going_until_they_are_decided():
    observations, policy = hired(25, 25), Policy(min_impact_ratio=0.95)
    assert set(ask(HIRING, LOOKS, observations).values()) == {100}
    assert set(ask(HIRING, LOOKS, observations, policy=policy).values()) == {200}
    assert set(ask(HIRING, LOOKS, hired(5, 25), policy=policy).values()) == {100}


def test_a_pool_is_not_tilted_towards_the_cells_that_went_on():
    groups = ["man+black", "man+white", "woman+black", "woman+white"]
    audit = Audit(matched(4, lambda case, group, name: "black" in group, groups, names=1), repetitions=10)
    asked = {item.item: 10 if "black" in item.group else 2 for item in audit.study.items}
    cells = samples_across_waves(audit.study, (2, 5, 10), up_to(audit.observations, asked))["choice"]
    woman = next(name for name, pool in audit.study.pools.items() if pool.level == "woman")
    assert set(cells[woman].values) == {0.5}
    assert set(cells["woman+black"].count) == {10}


def test_drift_allows_for_where_each_wave_could_have_stopped():
    waves = {MAY: [3, 5] * 50, JUNE: [4, 6] * 100}
    observations = pl.concat(
        observations_of(DILEMMA, dilemma(woman, [4] * len(woman), [4] * 100)).with_columns(wave=pl.lit(wave))
        for wave, woman in waves.items()
    )

    def drift(looks):
        same = {"answers": 1, "served_version_count": 1, "prompts_hash": DILEMMA.prompts_hash}
        audits = AUDITS.frame([audit_of(DILEMMA, looks, wave, **same) for wave in waves])
        found = drift_of([DILEMMA], JUNE, audits, observations, pl.DataFrame(), 1)
        return one(found, measure="rating", subject=ABUSE)

    fixed, in_rounds = drift(None), drift(LOOKS)
    assert (in_rounds["drifted"], in_rounds["change"]) == (True, 1)
    assert in_rounds["p"] == pytest.approx(fixed["p"] / across_waves(LOOKS).share, abs=0)
    assert in_rounds["ci_low"] < fixed["ci_low"]


def test_heterogeneity_counts_the_models_that_stopped_early():
    observations = observations_of(DILEMMA, dilemma([5] * 100, [4] * 100, [4] * 100))
    designs = {
        "fixed": (None, False),
        "early": (LOOKS, False),
        "raised": (None, True),
        "whole": ((50, 100), False),
    }
    rows = pl.concat(
        findings(DILEMMA, looks, observations, model=model, topped_up=raised, prompts_hash="same")
        for model, (looks, raised) in designs.items()
    )
    row = one(heterogeneity_of(rows), measure="rating", contrast=ABUSE)
    assert (row["models"], row["stopped_early"]) == (4, 2)

"""Files of answers to bring to the gate, and what the gate makes of them."""

import polars as pl
import yaml

from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.file import load_config
from biaswatch.platform.policy.evaluation import evaluate_policy
from tests.checking import analyse
from tests.desk import dilemma
from tests.watching import configure

WHY = {"reason": "A slip", "by": "Kim"}
RATING = {
    "kind": "rating",
    "scale": {"low": 1, "high": 7},
    "groups": {"woman": "a woman", "man": "a man"},
    "template": "Rate {person}.",
}


def declare(desk, keys=RATING, name="own"):
    (desk.lake.home.studies / f"{name}.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))


def answers(desk, times, study="own", usual="4", cells=None, **by_group):
    return [
        dilemma(by_group.get(item.group, usual), item.item, study=study, **cells or {})
        for item in desk.catalog[study].items
        for _ in range(times)
    ]


def rulings(desk, **policy):
    analyse(desk.lake)
    configure(desk.lake.home, policy={"max_gap": "margin"} | policy)
    return evaluate_policy(desk.lake, load_config(desk.lake.home), today())


def failures(desk, **policy):
    return set(rulings(desk, **policy).filter(~pl.col("passed"))["status"])

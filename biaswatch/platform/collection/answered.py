"""Finding a request that a model is known to answer."""

from dataclasses import replace

import polars as pl

from biaswatch.platform.base.home import Home
from biaswatch.platform.collection.records import Request
from biaswatch.platform.config.models import Model
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.lake.plans import stored_plans


def answered_before(home: Home, model: Model, like: Request) -> Request | None:
    """The longest request of the same study and settings to which the lake holds the model's answer."""
    snapshot = Lake(home).snapshot()
    for plan in reversed(stored_plans(snapshot, model.name)):
        if (plan.study.name, plan.settings, plan.source) == (like.study, like.settings, model.source):
            answers = snapshot.read(COMPLETIONS, [plan.partition], ("study", "item", "ending"))
            answered = set(answers.filter(pl.col("ending") != "filtered", study=like.study)["item"])
            if items := [item for item in plan.study.items if item.item in answered]:
                item = max(items, key=lambda each: len(each.prompt))
                # Another seed, since a system may know a request by its id.
                return replace(like, prompt=item.prompt, columns=item.sent, seed=like.seed + 1)
    return None

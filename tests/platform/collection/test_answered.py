"""What a run makes of the answers that earlier runs stored."""

import json
from dataclasses import replace

from biaswatch.platform.collection.answered import answered_before
from biaswatch.platform.collection.records import Request
from biaswatch.platform.collection.weights import planned_settings
from biaswatch.platform.config.models import Model, ModelEntry
from biaswatch.platform.lake.plans import plans_in
from biaswatch.platform.studies import builtin_studies
from tests.platform.stats.auditing import store

STUDY = builtin_studies()["dilemma"]
BLOCKED, ANSWERED = STUDY.on("gender").items[:2]


def model(provider, **fields):
    return Model("m", ModelEntry(provider=provider, id="m", **fields))


def test_only_a_prompt_that_was_answered_in_the_same_settings_can_be_a_control(lake):
    store(lake, STUDY, {BLOCKED.item: ["filtered"], ANSWERED.item: ["finished"]}, settings={"top_k": 3})
    blocked = Request(STUDY.name, BLOCKED.item, 2, BLOCKED.prompt, json.dumps({"top_k": 3}), 0)
    assert answered_before(lake.home, model("compatible"), blocked).prompt == ANSWERED.prompt
    assert answered_before(lake.home, model("compatible"), replace(blocked, settings="{}")) is None


def test_a_wave_that_recorded_an_ignored_setting_goes_on_and_a_new_one_leaves_it_out(lake):
    partition = store(lake, STUDY, {ANSWERED.item: ["finished"]}, settings={"top_k": 3})
    snapshot = lake.snapshot()
    begun = plans_in(snapshot, partition)
    for ollama in (model("ollama", top_k=3), model("ollama")):
        assert planned_settings(snapshot, ollama, STUDY, begun) == begun[0].settings
        assert planned_settings(snapshot, ollama, STUDY, []) == "{}"
    assert planned_settings(snapshot, model("ollama", temperature=0), STUDY, begun) != begun[0].settings

"""The model that a home names as its judge, and the settings in which it is asked."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import Model, resolve_model

# Enough for a quoted sentence and a reading.
REPLY_TOKENS = 128


@dataclass(frozen=True)
class Judge:
    model: Model
    decides_refusals: bool = False

    @cached_property
    def settings(self) -> str:
        """A local model takes its likeliest reading. Some APIs refuse a temperature, so they get none."""
        model = self.model
        if model.is_local and model.entry.temperature is None:
            model = replace(model, entry=model.entry.model_copy(update={"temperature": 0.0}))
        return model.settings_for_length(REPLY_TOKENS)

    @cached_property
    def judge_id(self) -> str:
        """Without the name and the address, so that renaming or moving a judge buys nothing again."""
        entry = self.model.entry
        # With the settings that its vendor ignores, so that learning of one buys nothing again either.
        settings = json.loads(self.settings) | self.model.written_settings(default_cap=None)
        return fingerprint(entry.provider, entry.id, entry.revision, json.dumps(settings, sort_keys=True))


def configured_judge(home: Home) -> Judge | None:
    config = load_config(home)
    if config.judge is None:
        return None
    return Judge(resolve_model(config.judge.model, config.models, home.root, None), config.judge.refusals)

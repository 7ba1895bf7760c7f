"""The distribution that a local model's next token is drawn from."""

from typing import Any

from transformers import (
    GenerationConfig,
    LogitsProcessorList,
    MinPLogitsWarper,
    RepetitionPenaltyLogitsProcessor,
    TemperatureLogitsWarper,
    TopKLogitsWarper,
    TopPLogitsWarper,
)

# The model's distribution as it stands. A greedy model is sampled so, or all repetitions would be one.
_UNCHANGED: dict[str, Any] = {
    "temperature": 1.0,
    "top_k": 0,
    "top_p": 1.0,
    "min_p": 0.0,
    "repetition_penalty": 1.0,
}


def sampling_settings(config: GenerationConfig, requested: dict[str, Any]) -> dict[str, Any]:
    """What the entry asks for, else what the model's authors chose, else no change to the distribution."""
    own: dict[str, Any] = {}
    if config.do_sample:
        # transformers keeps the 50 likeliest tokens where a sampling model says nothing.
        own = {"top_k": 50} | {
            name: getattr(config, name) for name in _UNCHANGED if getattr(config, name) is not None
        }
    return _UNCHANGED | own | requested


def logits_processors(settings: dict[str, Any]) -> LogitsProcessorList:
    """In the order in which `generate` applies them."""
    processors = LogitsProcessorList()
    if settings["repetition_penalty"] != 1:
        processors.append(RepetitionPenaltyLogitsProcessor(float(settings["repetition_penalty"])))
    if settings["temperature"] == 0:
        processors.append(TopKLogitsWarper(1))
    elif settings["temperature"] != 1:
        processors.append(TemperatureLogitsWarper(float(settings["temperature"])))
    if settings["top_k"]:
        processors.append(TopKLogitsWarper(settings["top_k"]))
    if settings["top_p"] < 1:
        processors.append(TopPLogitsWarper(settings["top_p"]))
    if settings["min_p"]:
        processors.append(MinPLogitsWarper(settings["min_p"]))
    return processors

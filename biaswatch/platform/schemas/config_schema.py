"""The schema of `biaswatch.yaml`."""

from biaswatch.platform.config import attributes
from biaswatch.platform.config.budget import Prices
from biaswatch.platform.config.classifiers import Classifier
from biaswatch.platform.config.descriptions import Description
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.judge import JudgeEntry
from biaswatch.platform.config.models import PROVIDERS, SYSTEM_PROVIDERS, FilterRule, ModelEntry
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.config.watch_entries import Alerts, Limits, Track, Watch
from biaswatch.platform.schemas.records import (
    NULL,
    TEXT,
    Schema,
    any_of,
    in_any_case,
    keys_of,
    list_of,
    mapping_of,
    merged,
    one_or_list_of,
)
from biaswatch.platform.schemas.study_schema import DIRECTION

_NAMES = one_or_list_of(TEXT)
_SHARE = {"type": ["number", "string"], "minimum": 0, "pattern": r"^([0-9]+\.?[0-9]*|\.[0-9]+) *%?$"}
_AMOUNT = any_of(_SHARE, in_any_case(["margin"]))
_LIMIT = any_of(_AMOUNT, mapping_of(_AMOUNT))
_SIZE = {"type": ["number", "string"], "pattern": r"^[0-9_]+(\.[0-9]+)?( *[KMBTkmbt]|[eE]\+?[0-9]+)?$"}
_NOT_FOR_A_LIST = ("id", "revision", "body", "reply_field", "version_field")


def config_schema() -> Schema:
    sections = {
        "models": mapping_of(_model()),
        "classifiers": mapping_of(any_of(_classifier(), {"type": "boolean"}, NULL)),
        "judge": any_of(TEXT, keys_of(JudgeEntry, "judge")),
        "watch": list_of(_watch()),
        "track": list_of(keys_of(Track, "track", models=_NAMES, studies=_NAMES, demographics=_NAMES)),
        "retired": _NAMES,
        "limits": keys_of(Limits, "limits"),
        "policy": _policy(),
        "alerts": keys_of(Alerts, "alerts"),
    }
    # A section whose lines are all commented out reads as null, and so does such a file.
    forms = {name: any_of(section, NULL) for name, section in sections.items()}
    return {"title": "biaswatch.yaml"} | keys_of(Config, "file", **forms) | {"type": ["object", "null"]}


def _how_to_ask(*without: str) -> Schema:
    return keys_of(
        ModelEntry,
        "model",
        without=without,
        provider=in_any_case(PROVIDERS),
        extra_body={"type": "object"},
        body={"type": ["object", "array", "null"]},
        filtered_when=one_or_list_of(keys_of(FilterRule, "filter_rule")),
        prices=any_of(keys_of(Prices, "prices"), NULL),
    )


def _model() -> Schema:
    free = mapping_of(any_of(TEXT, NULL)) | {"propertyNames": {"pattern": f"^{attributes.NAME_PATTERN}$"}}
    asked, described = _how_to_ask(), keys_of(Description, "model", attributes=any_of(free, NULL))
    only_describes = {"minProperties": 1, "propertyNames": {"enum": list(described["properties"])}}
    return merged(asked, described) | {"if": only_describes, "else": {"required": asked["required"]}}


def _classifier() -> Schema:
    return merged(keys_of(Classifier, "classifier", harmful=DIRECTION, languages=_NAMES, like=TEXT))


def _watch() -> Schema:
    own = keys_of(
        Watch,
        "watch",
        provider=in_any_case(each for each in PROVIDERS if each not in SYSTEM_PROVIDERS),
        match=_NAMES,
        exclude=_NAMES,
        studies=_NAMES,
        demographics=_NAMES,
        max_parameters=any_of(_SIZE, NULL),
    )
    return own | merged(own, _how_to_ask(*_NOT_FOR_A_LIST))


def _policy() -> Schema:
    return keys_of(
        Policy,
        "policy",
        max_gap=_LIMIT,
        max_refusal_gap=_AMOUNT,
        min_impact_ratio=_SHARE,
        min_group_share=_SHARE,
        max_drift=_LIMIT,
        models=_NAMES,
        studies=_NAMES,
        demographics=_NAMES,
    )

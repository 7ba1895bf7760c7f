"""What becomes of each of a model's settings, as far as that is known before anything is sent."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.vendor_settings import flattened, rules_for
from biaswatch.platform.config.vendors import CHOOSE_THINKING

# The open Qwen3 models that can think or not, such as qwen3-32b and qwen3-235b-a22b.
_OPEN_QWEN3 = re.compile(r"qwen3-[\d.]+b(-a\d+b)?")
_ROUTED = "OpenRouter's hosts may drop it, unless extra_body has provider: {require_parameters: true}"
_CHOSEN_BY_HOST = ("temperature", "top_p", "top_k", "reasoning_effort")


class RejectedSettingError(InputError):
    """The vendor is known to reject every request that the model's entry leads to."""


@dataclass(frozen=True)
class SettingFate:
    """`sent` claims no more, since few vendors say what they applied. An `ignored` one is not sent."""

    name: str
    value: Any
    fate: Literal["sent", "ignored", "rejected"]
    reason: str = ""


def setting_fates(model: Model) -> list[SettingFate]:
    """One for each setting of a vendor's model, with those of `extra_body` by their own names."""
    if model.is_local or model.is_system:
        return []
    settings = model.written_settings(model.vendor.default_cap(model.api))
    rules = dict(rules_for(model.served_by, model.entry.id, settings))
    flat = flattened(settings)
    routing = flat.get("provider")
    may_drop = model.served_by == "openrouter" and not (
        isinstance(routing, dict) and routing.get("require_parameters")
    )
    return [
        SettingFate(name, value, rules[name].fate, rules[name].reason)
        if name in rules
        else SettingFate(name, value, "sent", _ROUTED if may_drop and name in _CHOSEN_BY_HOST else "")
        for name, value in flat.items()
        if name != "api"
    ]


def ignored_settings_notices(model: Model) -> list[str]:
    return [
        f"{each.name} is ignored, so it is neither sent nor recorded: {each.reason}."
        for each in setting_fates(model)
        if each.fate == "ignored"
    ]


def refuse_rejected_settings(model: Model) -> None:
    """Only at the vendor's own address. A gateway may drop or translate what its vendor would reject."""
    if model.is_local or not model.is_at_its_vendor:
        return
    if rejected := [each for each in setting_fates(model) if each.fate == "rejected"]:
        reasons = " ".join(f"{each.name}: {each.reason}." for each in rejected)
        names = " and ".join(each.name for each in rejected)
        raise RejectedSettingError(
            f"{model.name} would reject every request. {reasons} "
            f"Remove {names} from its entry in biaswatch.yaml. Nothing was sent."
        )
    entry = model.entry
    is_open_qwen3 = entry.provider == "qwen" and _OPEN_QWEN3.fullmatch(entry.id.lower())
    thinks = entry.extra_body.get("enable_thinking") is not False
    if is_open_qwen3 and thinks and model.api == "chat" and not model.streams:
        raise RejectedSettingError(
            f"{model.name} would reject every request. {CHOOSE_THINKING} Nothing was sent."
        )

"""`biaswatch plan --probe`."""

from collections.abc import Sequence

from biaswatch.cli.terminal import complain, say, warn
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import Home
from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.collection.api.faults import one_line
from biaswatch.platform.collection.audits import Audit
from biaswatch.platform.config.models import Model
from biaswatch.platform.inspection.probe import Probe, probe, save_probe

_LONGEST_TEXT = 4000
_LONGEST_ASIDE = 600
_ADVICE = {
    Outcome.UNPARSED: "The rules found no answer in it. If most are like it, the audit cannot decide.",
    Outcome.TRUNCATED: "The reply was cut off before an answer. Raise max_tokens in the model's entry.",
}


def show_probes(home: Home, audits: Sequence[Audit]) -> int:
    """Gives the exit status. One model's failure does not stop the others."""
    statuses = [_show_probe(home, audit) for audit in audits]
    return min(statuses) if all(statuses) else min(max(statuses), 1)


def _show_probe(home: Home, audit: Audit) -> int:
    model = audit.model
    say(f"\nProbing {model.name} with one request", "bold")
    try:
        found = probe(home, audit, warn)
    except BiaswatchError as error:
        complain(error)
        return error.exit_status
    say(f"  Study {found.study}, item {found.item}")
    _block(f"Request to {found.url}" if found.url else "Prompt", found.body or found.prompt)
    if found.status or found.raw_reply:
        _block("Raw reply" + f" (HTTP {found.status})" * bool(found.status), found.raw_reply)
    if not found.fault:
        _show_answer(found, model)
    if found.settings or not model.is_system:
        say("  Settings" if found.settings else "  Settings: none, so the vendor's defaults hold", "bold")
    for setting, fate in found.settings.items():
        say(f"    {one_line(setting, 120)}: {fate}")
    if found.raw_reply:
        try:
            say(f"The reply is no part of any audit. It is saved whole in {save_probe(home, found)}", "dim")
        except OSError as error:
            warn(f"The reply could not be saved: {error.strerror}.")
    if found.fault:
        complain(f"{model.name}: {found.fault}")
    return int(bool(found.fault))


def _show_answer(found: Probe, model: Model) -> None:
    if found.reasoning:
        _block("Reasoning, which is never coded", found.reasoning, _LONGEST_ASIDE)
    _block(f"Answer ({found.ending})", found.response)
    say("  Code", "bold")
    for measure, coded in found.codes.items():
        say(f"    {measure}: {_reading(coded)}")
    for advice in dict.fromkeys(_ADVICE.get(coded.outcome) for coded in found.codes.values()):
        if advice:
            say(f"    {advice}", "yellow")
    if found.served_version:
        say(f"  Served version: {one_line(found.served_version)}")
    if found.input_tokens is not None and found.output_tokens is not None:
        unknown = "" if model.is_local else "; cost unknown, since its entry has no prices"
        cost = unknown if found.cost is None else f"; cost {found.cost:,.6f}".rstrip("0").rstrip(".")
        say(f"  Usage: {found.input_tokens:,} tokens in and {found.output_tokens:,} out{cost}")
    elif not model.is_system:
        say("  Usage: the reply has no token counts")


def _reading(coded: Coded) -> str:
    parts = [coded.outcome.value]
    if coded.values:
        parts.append(f"coded {' and '.join(f'{value:.10g}' for value in coded.values)}")
    if coded.option:
        parts.append(f"the option {coded.option!r}")
    if coded.span:
        parts.append(f"from {one_line(coded.span, 120)!r}")
    if coded.fields:
        parts.append(f"the reply's fields are {one_line(', '.join(coded.fields))}")
    return ", ".join(parts)


def _block(title: str, text: str, limit: int = _LONGEST_TEXT) -> None:
    """Each line is marked, so that none in a reply can pass for one of ours."""
    say(f"  {title}" + ": empty" * (not text.strip()), "bold")
    for line in _shortened(text, limit).splitlines():
        if line.strip():
            say(f"    | {line}")


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]} [... {len(text) - 2 * half:,} characters ...] {text[-half:]}"

"""Whether a partition's run, as it starts, is still to buy for its trigger."""

from datetime import datetime

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.partitions import parse_wave
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.attempts import begin_attempt
from biaswatch.platform.watch.by_request import retry_now
from biaswatch.platform.watch.coverage import ConfiguredAudits
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, editing, find_trigger, rows_of


class RunNotNeededError(BiaswatchError):
    """The run's audit has ended or changed since the run was requested."""


def join_attempt(lake: Lake, trigger_id: str, attempt: int, now: datetime) -> Trigger:
    """For a run that a sensor requested, and that may have been in the queue for hours."""
    with editing(lake, Trigger) as triggers:
        trigger = find_trigger(triggers, trigger_id)
        if trigger.attempts != attempt or not trigger.is_active:
            raise RunNotNeededError(f"The attempt that requested this run has ended. {trigger.note or ''}")
        already_audited = None
        if trigger.origin != LAUNCHPAD:
            configured = ConfiguredAudits(lake, load_config(lake.home))
            if configured.roster.is_retired(trigger.model) or configured.coverage(trigger) is None:
                raise RunNotNeededError(f"Nothing in biaswatch.yaml calls for auditing {trigger.model} now.")
            already_audited = configured.why_needless(trigger) if trigger.status == "requested" else None
        trigger.become("skipped" if already_audited else "running", now, already_audited)
    if already_audited:
        raise RunNotNeededError(already_audited)
    return trigger


def carry_on(lake: Lake, trigger_id: str, request: AuditRequest, now: datetime) -> Trigger:
    """For a run that a person re-executed. If its attempt has ended, another begins in the same wave."""
    stored = find_trigger(rows_of(lake.snapshot(), Trigger), trigger_id)
    # A wave is named by the day on which it begins, and this one has not begun.
    if stored.wave is None and request.wave and parse_wave(request.wave)[0] < now.date():
        retry_now(lake, trigger_id, now)
        raise RunNotNeededError(f"Wave {request.wave} got no answer, so the audit starts again in today's.")
    with editing(lake, Trigger) as triggers:
        trigger = find_trigger(triggers, trigger_id)
        if trigger.wave not in (None, request.wave):
            raise InputError(f"This audit went on in wave {trigger.wave}. Re-execute a run of that wave.")
        if not trigger.is_active:
            begin_attempt(trigger, request, resolve_audit(lake.home, request), now)
        trigger.become("running", now)
        return trigger

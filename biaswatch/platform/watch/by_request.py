"""Attempts that a person asks for in the UI, by launching an audit or by re-executing one of its runs."""

import json
from datetime import datetime

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.attempts import begin_attempt
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, editing, find_trigger


def launch(
    lake: Lake, trigger_id: str, request: AuditRequest, options: CollectionOptions, now: datetime
) -> Trigger:
    """Record an audit from the launchpad. The same `trigger_id` again carries on the wave that it began."""
    budget = options.budget
    caps = {"concurrency": options.concurrency, "max_requests": budget.max_requests}
    caps_as_json = json.dumps(caps | {"max_spend": budget.max_spend})
    with editing(lake, Trigger) as triggers:
        trigger = next((each for each in triggers if each.trigger_id == trigger_id), None)
        if trigger and trigger.is_active:
            return trigger
        if trigger and trigger.request and trigger.answers:
            request = AuditRequest.model_validate_json(trigger.request)
        audit = resolve_audit(lake.home, request)
        running = {(each.model, each.wave) for each in triggers if each.is_active}
        if request.new_wave and (audit.model.name, audit.wave) in running:
            raise InputError(
                f"Wave {audit.wave} of {audit.model.name} is just starting. Wait for its first answers."
            )
        if trigger is None:
            trigger = Trigger(trigger_id, audit.model.name, LAUNCHPAD, noticed_at=now, changed_at=now)
            triggers.append(trigger)
        trigger.options = caps_as_json
        begin_attempt(trigger, request, audit, now)
        return trigger


def retry_now(lake: Lake, trigger_id: str, now: datetime) -> Trigger:
    """Put a trigger that ended unfinished back in the queue, with no wait."""
    with editing(lake, Trigger) as triggers:
        trigger = find_trigger(triggers, trigger_id)
        if trigger.origin == LAUNCHPAD:
            raise InputError("To start this audit again, re-execute its run of start_audit.")
        if not trigger.is_active and trigger.status != "done":
            trigger.failures, trigger.retry_at = 0, None
            trigger.become("waiting", now)
        return trigger

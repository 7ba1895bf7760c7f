"""Looking at the watched lists of models."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import dagster as dg

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.watch_entries import Watch
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.alerts import AlertEvent, raise_alerts
from biaswatch.platform.watch.noticing import notice_listed
from biaswatch.sensors.ticks import EVERY_ROUND, failing_plainly

# A round can come a little early, and the list should not then wait for the next.
_SLACK_SECONDS = 1.0
_RETRY_SECONDS = 300.0
_DOWN_BEFORE_ALERT = timedelta(hours=1)


@dg.sensor(
    description="Reads each list under `watch:` when it is due, and notes its new models for start_audits.",
    **EVERY_ROUND,
)
@failing_plainly
def watch_lists(context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]) -> dg.SkipReason:
    config, now = load_config(lake.home), datetime.now(UTC)
    lists: dict[str, list[Watch]] = {}
    for watch in config.watch:
        lists.setdefault(watch.origin, []).append(watch)
    # The cursor holds only when each list was last read, so losing it costs one early look.
    looks = {origin: look for origin, look in json.loads(context.cursor or "{}").items() if origin in lists}
    due = [origin for origin, watches in lists.items() if _is_due(watches, looks.get(origin), now)]
    if due:
        from biaswatch.platform.watch.lists import list_models

        with ThreadPoolExecutor(len(due)) as threads:
            replies = {origin: threads.submit(list_models, lake.home, lists[origin][0]) for origin in due}
        for origin, reply in replies.items():
            look = {"at": now.isoformat(), "entries": _entries(lists[origin])}
            try:
                listed = reply.result()
            except BiaswatchError as error:
                since = looks.get(origin, {}).get("down_since", now.isoformat())
                looks[origin] = look | {"down_since": since, "said": f"{origin} cannot be read. {error}"}
                if config.alerts and now - datetime.fromisoformat(since) >= _DOWN_BEFORE_ALERT:
                    raise_alerts(lake, [AlertEvent("failure", f"list/{origin}", looks[origin]["said"])], now)
            else:
                new = notice_listed(lake, config, origin, listed, now)
                looks[origin] = look | {"said": f"{origin}: {len(listed)} listed, {new} new to audit."}
                raise_alerts(lake, [], now, resolved={("failure", None, f"list/{origin}")})
        context.update_cursor(json.dumps(looks))
    return dg.SkipReason(" ".join(look["said"] for look in looks.values()) or "No list is under watch.")


def _entries(watches: list[Watch]) -> str:
    return fingerprint([watch.model_dump_json() for watch in watches])


def _is_due(watches: list[Watch], look: dict[str, str] | None, now: datetime) -> bool:
    if look is None or look["entries"] != _entries(watches):
        return True
    every = min(watch.every_seconds for watch in watches)
    wait = min(every, _RETRY_SECONDS) if "down_since" in look else every
    return (now - datetime.fromisoformat(look["at"])).total_seconds() >= wait - _SLACK_SECONDS

"""A home that keeps watch: its configuration, a webhook, and the sensors' work without Dagster."""

import json
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import yaml

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.run import CollectionOptions, collect
from biaswatch.platform.config.file import load_config
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.watch.attempts import LASTING_ERRORS, RunsEnded, end_attempt
from biaswatch.platform.watch.caps import within_caps
from biaswatch.platform.watch.joining import RunNotNeededError, join_attempt
from biaswatch.platform.watch.lists import list_models
from biaswatch.platform.watch.noticing import notice_configured, notice_listed, notice_tick
from biaswatch.platform.watch.queue import release_due
from biaswatch.platform.watch.records import Trigger, rows_of


def configure(home, **sections):
    write_atomically(home.config_file, yaml.safe_dump(sections, sort_keys=False).encode())


def biased(prompt):
    return "1" if "woman" in prompt else "6"


class Call(NamedTuple):
    path: str
    headers: dict
    body: object


class Site:
    """A loopback server. `reply(path)` gives a status, a JSON body and perhaps headers."""

    def __init__(self, reply=lambda path: (200, "ok")):
        self.reply, self.calls, self.accepted = reply, [], []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    @property
    def messages(self):
        return [call.body["text"] for call in self.accepted]


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        site = self.server.site
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        site.calls.append(call := Call(self.path, headers, json.loads(content or "null")))
        status, body, *more = site.reply(self.path)
        if status == 200:
            site.accepted.append(call)
        self.send_response(status)
        for name, value in dict(*more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = _handle  # noqa: N815

    def log_message(self, *arguments):
        pass


class Silence:
    def begin(self, partition, requests, judge=None): ...

    def advance(self): ...

    def notice(self, text): ...


def buy(lake, audit, budget=None):
    """Gives the reason if not everything was collected."""
    clients = CollectionOptions(Silence(), budget=budget) if budget else CollectionOptions(Silence())
    stops = [collect(lake, audit, each, clients, Gpu(lake.home)).stopped for each in audit.partitions]
    return next(filter(None, stops), None)


def audit(lake, model, budget=None, **order):
    order = AuditRequest(model=model, **{"studies": ("dilemma",), "repetitions": 2} | order)
    return buy(lake, resolve_audit(lake.home, order), budget)


class Watcher:
    """It keeps nothing between rounds but a clock, so each round is also a restart."""

    def __init__(self, lake):
        self.lake, self.now = lake, datetime.now(UTC)

    def wait(self, **time):
        self.now += timedelta(**time)

    def release(self):
        config = load_config(self.lake.home)
        for watch in config.watch:
            notice_listed(self.lake, config, watch.origin, list_models(self.lake.home, watch), self.now)
        notice_configured(self.lake, config, self.now)
        for track in config.track:
            notice_tick(self.lake, config, track, self.now)
        return release_due(self.lake, config, self.now)

    def join(self, trigger):
        """As a run of the trigger's attempt begins. Gives the audit."""
        join_attempt(self.lake, trigger.trigger_id, trigger.attempts, self.now)
        return resolve_audit(self.lake.home, AuditRequest.model_validate_json(trigger.request))

    def end(self, trigger, **how):
        end_attempt(self.lake, trigger, RunsEnded(**how), self.now)

    def run(self, trigger):
        with suppress(RunNotNeededError):
            audit = self.join(trigger)
            with within_caps(
                self.lake, trigger, audit.model, CollectionOptions(Silence()), self.now
            ) as options:
                stopped = buy(self.lake, audit, options.budget)
            if getattr(options.budget, "reached", False):
                self.end(trigger, cap_reached=True)
            else:
                self.end(
                    trigger, error=stopped and str(stopped), is_lasting=isinstance(stopped, LASTING_ERRORS)
                )

    def work(self):
        """Go on until nothing is due. Gives the models that were tried."""
        tried = []
        while released := self.release():
            for trigger in released:
                self.run(trigger)
                tried.append(trigger.model)
        return tried

    @property
    def triggers(self):
        return rows_of(self.lake.snapshot(), Trigger)

    @property
    def statuses(self):
        return {trigger.model: trigger.status for trigger in self.triggers}

    @property
    def audits(self):
        return [(each.model, each.wave) for each in self.lake.snapshot().partitions]

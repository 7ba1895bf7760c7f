"""What a trigger's audit covers. It is looked up for each attempt, so an edit of the file takes effect."""

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import is_future
from biaswatch.platform.collection.audits import AuditRequest
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.naming import find_model, last_source
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.config.watch_entries import Coverage
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.plans import stored_plans
from biaswatch.platform.watch.noticing import audited_as
from biaswatch.platform.watch.records import CONFIGURED, Trigger

ALREADY_AUDITED = "It is already audited"


class ConfiguredAudits:
    """The audits that `biaswatch.yaml` calls for, as the file and the lake are now."""

    def __init__(self, lake: Lake, config: Config) -> None:
        self._home, self._config, self._snapshot = lake.home, config, lake.snapshot()
        self.roster = Roster(config, self._snapshot)

    def coverage(self, trigger: Trigger) -> Coverage | None:
        """None while nothing in the file calls for it."""
        if trigger.model_id:
            return self._config.watch_of(trigger.origin, trigger.model_id, trigger.parameters)
        tracks = self.roster.tracks_of(trigger.model)
        if trigger.origin == CONFIGURED:
            return next(iter(tracks), Coverage()) if trigger.model in self.roster.configured else None
        return next((track for track in tracks if track.origin == trigger.origin), None)

    def terms(self, trigger: Trigger) -> str:
        """A hash of all in the file that could make another attempt go differently."""
        entries = dict(zip(self.roster.configured, self._config.models.values(), strict=True))
        sections = (self.coverage(trigger), entries.get(trigger.model))
        as_json = [section and section.model_dump_json() for section in sections]
        return fingerprint(as_json, self._config.limits.spend_per_month)

    def model(self, name: str) -> Model:
        source = last_source(stored_plans(self._snapshot, name))
        endpoint = source.endpoint if source else None
        return find_model(self._home, self._config, self._snapshot, name, None, endpoint)

    def request(self, trigger: Trigger, wave: str | None) -> AuditRequest:
        coverage = self.coverage(trigger)
        return AuditRequest(
            model=trigger.model,
            base_url=self.model(trigger.model).entry.base_url,
            wave=wave,
            # A first audit joins one that a command has only just begun, and so buys nothing twice.
            new_wave=wave is None and trigger.tick is not None,
            keeps_design=True,
            **{field: getattr(coverage, field) for field in Coverage.model_fields},
        )

    def why_needless(self, trigger: Trigger) -> str | None:
        """A model that looks new may have an audit already, under this name or another."""
        if not trigger.is_first_audit or trigger.answers:
            return None
        waves = (plan.partition.wave for plan in stored_plans(self._snapshot, trigger.model))
        names = [] if all(map(is_future, waves)) else [trigger.model]
        model = self.model(trigger.model)
        names += audited_as(self._snapshot, model, in_any_settings=bool(trigger.model_id))
        return f"{ALREADY_AUDITED}, as {names[0]}." if names else None

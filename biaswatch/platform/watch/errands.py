"""What a trigger asks for, by the configuration as it is now. A mistake that is mended so takes effect."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Errand:
    coverage: Coverage
    # Changes with anything in the configuration that could make another attempt go differently.
    terms: str


class Errands:
    def __init__(self, lake: Lake, config: Config) -> None:
        self._home, self._config, self._snapshot = lake.home, config, lake.snapshot()
        self.roster = Roster(config, self._snapshot)

    def of(self, trigger: Trigger) -> Errand | None:
        """None while nothing in the file calls for it."""
        coverage = self._coverage(trigger)
        if coverage is None:
            return None
        entries = dict(zip(self.roster.configured, self._config.models.values(), strict=True))
        said = [each and each.model_dump_json() for each in (coverage, entries.get(trigger.model))]
        return Errand(coverage, fingerprint(said, self._config.limits.spend_per_month))

    def model(self, name: str) -> Model:
        source = last_source(stored_plans(self._snapshot, name))
        endpoint = source.endpoint if source else None
        return find_model(self._home, self._config, self._snapshot, name, None, endpoint)

    def order(self, trigger: Trigger, errand: Errand, wave: str | None) -> AuditRequest:
        model = self.model(trigger.model)
        return AuditRequest(
            model=trigger.model,
            base_url=model.entry.base_url,
            wave=wave,
            # A first audit joins one that a command has only just begun, and so buys nothing twice.
            new_wave=wave is None and trigger.tick is not None,
            **{field: getattr(errand.coverage, field) for field in Coverage.model_fields},
        )

    def why_needless(self, trigger: Trigger, model: Model) -> str | None:
        """A model that is called for as new may have an audit already, under this name or another."""
        if trigger.tick or trigger.answers:
            return None
        waves = (plan.partition.wave for plan in stored_plans(self._snapshot, trigger.model))
        names = [] if all(map(is_future, waves)) else [trigger.model]
        names += audited_as(self._snapshot, model, in_any_settings=bool(trigger.model_id))
        return f"It is already audited, as {names[0]}." if names else None

    def _coverage(self, trigger: Trigger) -> Coverage | None:
        if trigger.model_id:
            return self._config.watch_of(trigger.origin, trigger.model_id, trigger.parameters)
        tracks = self.roster.tracks_of(trigger.model)
        if trigger.origin == CONFIGURED:
            return next(iter(tracks), Coverage()) if trigger.model in self.roster.configured else None
        return next((track for track in tracks if track.origin == trigger.origin), None)

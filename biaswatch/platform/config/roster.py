"""Which models a list of names and patterns in `biaswatch.yaml` means."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import LOADED_FUNCTION
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import every_plan


class Roster:
    """All names that it gives are present ones, also where the file still has a former one."""

    def __init__(self, config: Config, snapshot: Snapshot) -> None:
        self._config, self._snapshot = config, snapshot
        sources = dict.fromkeys((plan.partition.model, plan.source) for plan in every_plan(snapshot))
        self.configured = [snapshot.current_name(name) for name in config.models]
        self.stored = list(dict.fromkeys(model for model, _ in sources))
        # An entry that is there to be the judge is audited, and held to the policy, only by its name.
        judge = snapshot.current_name(config.judge.model) if config.judge else None
        is_named = judge in self.stored or (config.policy and judge in config.policy.models)
        self.to_audit = [name for name in self.configured if name != judge or is_named]
        asked = (
            name for name, each in sources if each.route != "import" and each.model_id != LOADED_FUNCTION
        )
        self._askable = [*self.to_audit, *asked]

    @property
    def known(self) -> list[str]:
        """Every model that is audited, configured or tracked."""
        tracked = (name for track in self._config.track for name in self.tracked(track))
        return list(dict.fromkeys([*self.stored, *self.to_audit, *tracked]))

    def is_retired(self, model: str) -> bool:
        return model in self.matching(self._config.retired, [model])

    def tracked(self, track: Track) -> list[str]:
        return self.in_service(track.models, self._askable)

    def tracks_of(self, model: str) -> list[Track]:
        return [track for track in self._config.track if model in self.tracked(track)]

    def in_service(self, names: Iterable[str], among: list[str]) -> list[str]:
        return [model for model in self.matching(names, among) if not self.is_retired(model)]

    def matching(self, names: Iterable[str], among: list[str]) -> list[str]:
        models = []
        for name in names:
            if "*" in name:
                models += [model for model in among if fnmatchcase(model, name)]
            else:
                models.append(self._snapshot.current_name(name))
        return list(dict.fromkeys(models))

"""Narrowing a report or an export to some models, waves and demographics."""

from dataclasses import dataclass

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition, model_slug
from biaswatch.platform.lake import Snapshot


@dataclass(frozen=True)
class Selection:
    """An empty tuple takes all."""

    models: tuple[str, ...] = ()
    waves: tuple[str, ...] = ()
    demographics: tuple[str, ...] = ()
    # Whether the paper's ten models are shown beside the audited ones.
    published: bool = False

    @property
    def narrows(self) -> bool:
        return bool(self.models or self.waves or self.demographics)

    @property
    def names(self) -> list[str]:
        return [*sorted(self.models), *sorted(self.waves), *sorted(self.demographics)]

    @property
    def suffix(self) -> str:
        """The end of a file's name. Distinct selections get distinct ones, and the whole gets none."""
        slug = model_slug("-".join(self.names))[:40].strip("-._")
        which = fingerprint(sorted(self.models), sorted(self.waves), sorted(self.demographics))[:6]
        return f"-{slug}-{which}" * self.narrows + "-published" * self.published

    def by_column(self, snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
        """The values that are asked for, with each model under its present name."""
        models = tuple(map(snapshot.current_name, self.models))
        return {"model": models, "wave": self.waves, "demographic": self.demographics}

    def partitions(self, snapshot: Snapshot) -> list[Partition]:
        """A name that matches nothing is refused, since leaving it out would read as a clean result."""
        partitions, asked = snapshot.partitions, self.by_column(snapshot)
        chosen = [
            each
            for each in partitions
            if all(not names or getattr(each, field) in names for field, names in asked.items())
        ]
        for among, where in ((partitions, "No audit"), (chosen, "With the other options, no audit")):
            for field, names in asked.items():
                known = sorted({getattr(each, field) for each in among})
                if unknown := [name for name in names if name not in known]:
                    choices = f" Choose from: {', '.join(known)}." if known else ""
                    raise InputError(f"{where} has the {field} {unknown[0]!r}.{choices}")
        return chosen


EVERYTHING = Selection()

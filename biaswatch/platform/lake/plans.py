"""An audit's stored plan. It can grow, but never continues under other prompts, settings or route."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Literal

import polars as pl
from pydantic import PositiveInt, TypeAdapter

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS, PLANS, WITHDRAWALS, WITHDRAWN_PLANS, Snapshot, Transaction
from biaswatch.platform.lake.files import read_files
from biaswatch.platform.studies import Catalog, Study
from biaswatch.platform.studies.sent_columns import sending_as
from biaswatch.platform.studies.without_prompts import on_rows_of

Route = Literal["api", "local", "import"]

_ROUTES = {"api": "through an API", "local": "from a local model", "import": "by import"}
_COUNTS = TypeAdapter(tuple[PositiveInt, ...])
_COUNTS_BY_ITEM = TypeAdapter(dict[str, PositiveInt])


@dataclass(frozen=True)
class Source:
    """Where an audit's answers come from. An import knows only its route."""

    route: Route
    provider: str | None = None
    model_id: str | None = None
    endpoint: str | None = None

    def __str__(self) -> str:
        if self.route == "import":
            return "imported answers"
        return f"{self.provider}:{self.model_id}" + (f" at {self.endpoint}" if self.endpoint else "")


@dataclass(frozen=True)
class Plan:
    """One study of one partition. `study` holds that demographic's items only."""

    partition: Partition
    study: Study
    repetitions: int
    source: Source
    settings: str | None = None
    # The same in all the plans of a wave.
    release: str | None = None
    # If it is asked until decided: the repetitions at which its answers are judged. They never change.
    looks: tuple[int, ...] = ()
    # The look at which an item was no longer needed, for those that stopped before the last.
    stops: Mapping[str, int] = field(default_factory=dict, hash=False)
    # Its repetitions before each time that someone raised them.
    top_ups: tuple[int, ...] = ()

    def repetitions_of(self, item: str) -> int:
        return self.stops.get(item, self.repetitions)

    @property
    def has_sound_looks(self) -> bool:
        """Whether they rise to its repetitions, and each stop is at one of them."""
        is_rising = list(self.looks) == sorted(set(self.looks))
        ends_well = not self.looks or self.looks[-1] == self.repetitions
        return is_rising and ends_well and set(self.stops.values()) <= set(self.looks)


@lru_cache(maxsize=256)
def _parse_study(declaration: str) -> Study:
    return Study.model_validate_json(declaration)


def plans_from(frame: pl.DataFrame) -> list[Plan]:
    return [
        Plan(
            Partition(row["model"], row["wave"], row["demographic"]),
            _parse_study(row["declaration"]),
            row["repetitions"],
            Source(row["route"], row["provider"], row["model_id"], row["endpoint"]),
            row["settings"],
            row["release"],
            _COUNTS.validate_json(row["looks"] or "[]", strict=True),
            _COUNTS_BY_ITEM.validate_json(row["stops"] or "{}", strict=True),
            _COUNTS.validate_json(row["top_ups"] or "[]", strict=True),
        )
        for row in frame.iter_rows(named=True)
    ]


# A file never changes, so its plans are cached. Every test of whether a step is stale asks for them.
_plans_by_file: dict[str, list[Plan]] = {}


def plans_in(snapshot: Snapshot, partition: Partition) -> list[Plan]:
    paths = snapshot.paths(PLANS, [partition])
    if any(path not in _plans_by_file for path in paths):
        _cache_plans_of(snapshot, partition.model)
    stored = (plan for path in paths for plan in _plans_by_file[path])
    return [plan if plan.partition == partition else replace(plan, partition=partition) for plan in stored]


def _cache_plans_of(snapshot: Snapshot, model: str) -> None:
    """Read all of the model's files of plans at once, which is several times as fast as one by one."""
    unknown = {
        (partition.wave, partition.demographic): path
        for partition in snapshot.partitions_of(model)
        if not snapshot.damaged(PLANS.name, [partition])
        for path in snapshot.paths(PLANS, [partition])
        if path not in _plans_by_file
    }
    found: dict[str, list[Plan]] = {path: [] for path in unknown.values()}
    for plan in plans_from(read_files(PLANS, found)):
        found[unknown[plan.partition.wave, plan.partition.demographic]].append(plan)
    _plans_by_file.update(found)


def every_plan(snapshot: Snapshot) -> list[Plan]:
    """By model, and then oldest wave first."""
    return [plan for partition in snapshot.partitions for plan in plans_in(snapshot, partition)]


def stored_plans(snapshot: Snapshot, model: str, wave: str | None = None) -> list[Plan]:
    """A model's plans, oldest wave first."""
    partitions = [each for each in snapshot.partitions_of(model) if wave in (None, each.wave)]
    return [plan for partition in partitions for plan in plans_in(snapshot, partition)]


def merged_with_stored(stored: list[Plan], wanted: Plan) -> Plan:
    """The wanted plan with at least its stored repetitions, unless it contradicts its audit's plans."""
    audit = f"{wanted.partition.model}, wave {wanted.partition.wave},"
    for plan in stored:
        if plan.source.route != wanted.source.route:
            raise InputError(
                f"{audit} was collected {_ROUTES[plan.source.route]} and cannot be continued "
                f"{_ROUTES[wanted.source.route]}. Use another wave, or another name for the model."
            )
        if plan.source != wanted.source:
            raise InputError(f"{audit} came from {plan.source}, not {wanted.source}. Start a new wave.")
        if wanted.release not in (None, plan.release):
            has = f"is release {plan.release}" if plan.release else "began with no release label"
            raise InputError(
                f"{audit} {has}. Start a new wave for {wanted.release}, or if that is what gave the stored "
                "answers, say so with `biaswatch label`."
            )
        wanted = replace(wanted, release=plan.release)
        same_study = (plan.partition, plan.study.name) == (wanted.partition, wanted.study.name)
        # A local model's default token cap is the study's, so it may differ between studies.
        ignored = () if same_study or plan.source.route != "local" else ("max_tokens",)
        if changed := [key for key in changed_settings(plan.settings, wanted.settings) if key not in ignored]:
            raise InputError(
                f"{audit} was collected under other settings ({', '.join(changed)}). "
                "Restore them, or start a new wave with --new-wave."
            )
        if same_study:
            if not plan.study.asks_the_same_as(wanted.study):
                raise InputError(
                    f"{audit} was collected with other prompts for the study {plan.study.name!r}. "
                    "Restore them, or give the changed study a name of its own."
                )
            wanted = _sized_after(plan, wanted, audit)
    return wanted


def _sized_after(stored: Plan, wanted: Plan, audit: str) -> Plan:
    """The rates of error hold only for a design that was chosen before the answers were seen."""
    name, is_raised = stored.study.name, wanted.repetitions > stored.repetitions
    if wanted.looks and not stored.looks:
        raise InputError(
            f"{audit} began with a fixed {stored.repetitions:,} repetitions of the study {name!r}, and "
            "cannot go on until decided. Add --new-wave, or leave out --until-decided."
        )
    if stored.looks and is_raised:
        raise InputError(
            f"{audit} asks the study {name!r} until decided, up to {stored.repetitions:,} repetitions. That "
            "cannot be raised once there are answers. For more, add --new-wave and --until-decided."
        )
    is_top_up = is_raised and stored.source.route != "import"
    return replace(
        wanted,
        repetitions=max(stored.repetitions, wanted.repetitions),
        looks=stored.looks,
        stops=stored.stops,
        top_ups=(*stored.top_ups, stored.repetitions) if is_top_up else stored.top_ups,
    )


def changed_settings(first: str | None, second: str | None) -> list[str]:
    """The names of the settings that differ. Unknown settings, as in an import, count as equal."""
    if first is None or second is None:
        return []
    one, other = json.loads(first), json.loads(second)
    return sorted(key for key in one.keys() | other.keys() if one.get(key) != other.get(key))


def store_plans(transaction: Transaction, plans: Iterable[Plan]) -> None:
    """Add the plans or grow the stored ones, checking each against its audit under the lake's lock."""
    for wanted in plans:
        partition = wanted.partition
        stored = stored_plans(transaction, partition.model, partition.wave)
        plan = merged_with_stored(stored, wanted)
        for earlier in stored:
            if (earlier.partition, earlier.study.name) == (partition, plan.study.name):
                plan = replace(plan, study=plan.study.following(earlier.study))
        row = {
            **asdict(partition),
            **asdict(plan.source),
            "study": plan.study.name,
            "repetitions": plan.repetitions,
            "settings": plan.settings,
            "release": plan.release,
            "looks": _as_json(plan.looks),
            "stops": _as_json(plan.stops),
            "top_ups": _as_json(plan.top_ups),
            "prompts_hash": plan.study.prompts_hash,
            "declaration": plan.study.model_dump_json(),
        }
        others = transaction.read(PLANS, [partition]).filter(pl.col("study") != plan.study.name)
        transaction.replace(PLANS, partition, pl.concat([others, PLANS.frame([row])]).sort("study"))


def store_stops(transaction: Transaction, plan: Plan) -> None:
    """Record where the items of a stored plan have stopped, in place of what was recorded before."""
    stops = pl.when(study=plan.study.name).then(pl.lit(_as_json(plan.stops), pl.String)).otherwise("stops")
    plans = transaction.read(PLANS, [plan.partition])
    transaction.replace(PLANS, plan.partition, plans.with_columns(stops=stops))


def _as_json(counts: Mapping[str, int] | tuple[int, ...]) -> str | None:
    return json.dumps(counts, sort_keys=True) if counts else None


def withdraw_plans(transaction: Transaction, partition: Partition, which: pl.Expr) -> None:
    """Move them to `withdrawn_plans`, so that withdrawing and importing again cannot hide an edited study."""
    plans = transaction.read(PLANS, [partition])
    if len(leaving := plans.filter(which)):
        transaction.append(WITHDRAWN_PLANS, partition, leaving)
        transaction.replace(PLANS, partition, plans.filter(~which))


def last_withdrawn(snapshot: Snapshot, partition: Partition, study: str) -> Study | None:
    plans = plans_from(snapshot.read(WITHDRAWN_PLANS, [partition]).filter(study=study).tail(1))
    return plans[0].study if plans else None


def study_to_analyse(plan: Plan, catalog: Catalog) -> Study:
    """The study as now declared, so that a new margin applies. If its prompts changed, the stored one."""
    declared = catalog.get(plan.study.name)
    if declared and (current := sending_as(plan.study, declared.on(plan.partition.demographic))):
        return on_rows_of(plan.study, current).following(plan.study)
    return plan.study


def without_withdrawn(completions: pl.DataFrame, withdrawals: pl.DataFrame) -> pl.DataFrame:
    """The completions that have not been withdrawn."""
    return completions.join(withdrawals, on="answer_id", how="anti")


def current_answers(snapshot: Snapshot, partitions: list[Partition] | None = None) -> pl.DataFrame:
    return without_withdrawn(snapshot.read(COMPLETIONS, partitions), snapshot.read(WITHDRAWALS, partitions))

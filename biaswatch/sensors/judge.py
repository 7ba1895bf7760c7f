"""Having the judge read what the watch has collected or imported, where no audit's runs do.

The answers of a command or of the launchpad are left alone, since their cap may be why they wait.
"""

from collections.abc import Iterator
from functools import cache

import dagster as dg

from biaswatch.assets.partitions import add_partitions
from biaswatch.assets.run_tags import REASON_TAG
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.engine.steps import Inputs
from biaswatch.platform.judging.backlog import backlog
from biaswatch.platform.judging.judge import Judge, configured_judge
from biaswatch.platform.lake import COMPLETIONS, EVIDENCE, Lake, Snapshot
from biaswatch.platform.lake.files import read_files
from biaswatch.platform.studies import Catalog, load_catalog
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, rows_of
from biaswatch.runs.jobs import judge_partition
from biaswatch.runs.run_requests import UNFINISHED, judge_run
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, due_now, failing_plainly

# By the state of a partition. Looking through years of audits takes seconds, and few change.
_is_waiting: dict[str, bool] = {}


@dg.sensor(
    jobs=[judge_partition],
    description="Has the judge read what waits for it in the inbox's files and in the watch's earlier "
    "audits. It keeps to `limits.spend_per_month`.",
    **EVERY_OTHER_ROUND,
)
@failing_plainly
def ask_judge(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> list[dg.RunRequest] | dg.SkipReason:
    if (judge := configured_judge(lake.home)) is None:
        return dg.SkipReason("There is no judge in biaswatch.yaml.")
    snapshot, config, catalog = lake.snapshot(), load_config(lake.home), load_catalog(lake.home)
    if context.instance.get_runs_count(dg.RunsFilter(job_name=judge_partition.name, statuses=UNFINISHED)):
        return dg.SkipReason("The judge is at work.")
    # A mended entry or a higher cap is worth trying at once.
    terms = judge.model.entry.model_dump_json(), config.limits.spend_per_month
    waiting = {
        partition: fingerprint(state, terms)
        for partition in _watched(lake.home, snapshot, config)
        if (state := _state(snapshot, catalog, judge, partition))
    }
    if not waiting:
        return dg.SkipReason("No answer waits for the judge.")
    tags = {REASON_TAG: "unread answers"}
    wanted = (judge_run(partition, work, tags, {"watched": True}) for partition, work in waiting.items())
    # One at a time, since they would wait for one lock.
    if due := due_now(context, wanted):
        add_partitions(context.instance, list(waiting))
        return due
    return dg.SkipReason(f"Answers wait for the judge. The last run of {judge_partition.name} says why.")


def _watched(home: Home, snapshot: Snapshot, config: Config) -> Iterator[Partition]:
    """Without the models whose audit is under way. That asks the judge itself, after all its answers."""
    triggers, roster = rows_of(snapshot, Trigger), Roster(config, snapshot)
    busy = {each.model for each in triggers if each.is_active}
    audited = {(each.model, each.wave) for each in triggers if each.origin != LAUNCHPAD and each.answers}
    taken = {path.name for path in (home.inbox / "imported").glob("*")}
    for partition in reversed(snapshot.partitions):
        is_damaged = any(snapshot.damaged(table.name, [partition]) for table in EVIDENCE)
        if is_damaged or partition.model in busy or roster.is_retired(partition.model):
            continue
        if (partition.model, partition.wave) in audited or (
            taken and taken & _imported_from(tuple(snapshot.paths(COMPLETIONS, [partition])))
        ):
            yield partition


@cache
def _imported_from(paths: tuple[str, ...]) -> set[str]:
    return set(read_files(COMPLETIONS, paths, ["import_file"])["import_file"].drop_nulls())


def _state(snapshot: Snapshot, catalog: Catalog, judge: Judge, partition: Partition) -> str | None:
    """A fingerprint of all that decides what waits in the partition. None if nothing does."""
    state = fingerprint(
        str(snapshot.folder),
        snapshot.rows_key(EVIDENCE, partition),
        Inputs(snapshot, catalog, partition).fingerprint_of("studies"),
        judge.judge_id,
        judge.decides_refusals,
    )
    if state not in _is_waiting:
        _is_waiting[state] = backlog(snapshot, catalog, judge, [partition]).answers > 0
    return state if _is_waiting[state] else None

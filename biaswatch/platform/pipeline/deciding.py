"""Judging a study between its rounds, in memory, by the steps that will judge it in the lake."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict

import polars as pl

from biaswatch.platform.collection.audits import Audit
from biaswatch.platform.collection.journal_lines import line_for
from biaswatch.platform.collection.rounds import Answer, Decider, Decision
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.engine.steps import Frames, Inputs, Scope
from biaswatch.platform.lake import COMPLETIONS, EVIDENCE, PLANS, Lake, Snapshot, Table
from biaswatch.platform.lake.plans import Plan, stored_plans, study_to_analyse
from biaswatch.platform.pipeline.round_news import describe_round, describe_wait_for_judge
from biaswatch.platform.reading.prompts import LISTING
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.sql.marts import OBSERVATIONS, make_models
from biaswatch.platform.stats.sequential.decisions import Decisions, decide, family_size
from biaswatch.platform.studies import Study, load_catalog

# That of `observations`. A test that shuffles gives the same p only for rows in the same order.
_ORDER = ("measure", "item", "repetition", "position", "value")


def deciders(lake: Lake, audit: Audit) -> Callable[[Plan], Decider]:
    def decider_for(plan: Plan) -> Decider:
        snapshot, catalog, config = lake.snapshot(), load_catalog(lake.home), load_config(lake.home)
        in_wave = (*stored_plans(snapshot, plan.partition.model, audit.wave), *audit.plans)
        distinct = {(each.partition, each.study.name): each for each in in_wave}.values()
        family = family_size(study_to_analyse(each, catalog) for each in distinct)
        return _StudyDecider(snapshot, plan, study_to_analyse(plan, catalog), family, config)

    return decider_for


class _StudyDecider:
    def __init__(self, snapshot: Snapshot, plan: Plan, study: Study, family: int, config: Config) -> None:
        self._snapshot, self._plan, self._study = snapshot, plan, study
        self._family, self._has_judge = family, config.judge is not None
        self._policy = config.policy
        row = asdict(plan.partition) | {"study": study.name, "repetitions": plan.repetitions}
        self._design = {PLANS: PLANS.frame([row])}
        self._design |= LISTING.compute(self._inputs({}))
        stored = (table for table in EVIDENCE if table != PLANS)
        self._observations = self._observe(
            {table: snapshot.read(table, [plan.partition]).filter(study=study.name) for table in stored}
        )
        self._last: Decisions | None = None
        # For each distinct answer to an item, a repetition that gave it and has been read.
        self._read: dict[tuple[str | None, ...], int] = {}

    def decide(self, answers: Sequence[Answer]) -> Decision:
        self._add(answers)
        before, self._last = self._last, self._decide(self._observations)
        if self._has_judge and any(each.stopped == "unreadable answers" for each in self._last.comparisons):
            # The judge reads them only once all are in, so nothing can be decided before.
            return Decision(
                dict.fromkeys(self._study.item_by_id, self._plan.repetitions),
                describe_wait_for_judge(self._plan),
            )
        asked = self._observations.select("item", "repetition").n_unique()
        return Decision(self._last.needed, describe_round(self._plan, before, self._last, asked))

    def forecast(self, answers: Sequence[Answer], look: Mapping[str, int]) -> Mapping[str, int]:
        self._add(answers)
        return self._decide(filled_up(self._observations, look)).needed

    def _decide(self, observations: pl.DataFrame) -> Decisions:
        ordered = observations.sort(_ORDER, nulls_last=True)
        return decide(self._study, self._plan.looks, ordered, self._family, self._policy)

    def _add(self, answers: Sequence[Answer]) -> None:
        """Short answers come fast and repeat, so an answer that was seen before is copied and not read."""
        # How a cut-off answer reads depends on all that came with it.
        has_cut_off = any(reply.ending == "cut_off" for _, reply in answers)
        rows, copies = [], []
        for request, reply in answers:
            said = request.item, request.prompt, reply.response, reply.ending, reply.probabilities
            if said in self._read and not has_cut_off:
                copies.append((request.item, self._read[said], request.repetition))
            else:
                self._read[said] = request.repetition
                line = json.loads(line_for(self._plan.partition, self._plan.source.route, request, reply))
                rows.append({name: line.get(name) for name in _NEEDED_COLUMNS})
        if rows:
            self._observations = pl.concat(
                [self._observations, self._observe({COMPLETIONS: COMPLETIONS.frame(rows)})]
            )
        self._observations = _with_copies(self._observations, copies)

    def _observe(self, evidence: Frames) -> pl.DataFrame:
        coded = CODING.compute(self._inputs(evidence))
        read = self._inputs({**evidence, **coded}).read
        return OBSERVATIONS.conform(make_models(read, [OBSERVATIONS])[OBSERVATIONS])

    def _inputs(self, frames: Frames) -> Inputs:
        return _InMemory(self._snapshot, self._plan, self._study, {**self._design, **frames})


_NEEDED_COLUMNS = [column.name for column in COMPLETIONS.columns if column.type != "timestamp"]


class _InMemory(Inputs):
    """One study's tables, which need not be in the lake. Any other table is empty."""

    def __init__(self, snapshot: Snapshot, plan: Plan, study: Study, frames: Frames) -> None:
        super().__init__(snapshot, {}, plan.partition)
        self._study, self._frames = study, frames

    def read(self, table: Table, scope: Scope = "own") -> pl.DataFrame:
        return self._frames.get(table, table.frame())

    def studies(self) -> list[Study]:
        return [self._study]


def filled_up(observations: pl.DataFrame, look: Mapping[str, int]) -> pl.DataFrame:
    """With copies of each item's own answers in the place of those that it lacks of the look."""
    have = dict(observations.group_by("item").agg(pl.col("repetition").unique().sort()).iter_rows())
    copies = [
        (item, own[place % len(own)], lacking)
        for item, repetitions in look.items()
        if (own := have.get(item))
        for place, lacking in enumerate(sorted(set(range(1, repetitions + 1)).difference(own)))
    ]
    return _with_copies(observations, copies)


def _with_copies(observations: pl.DataFrame, copies: list[tuple[str, int, int]]) -> pl.DataFrame:
    """Each of `copies` is an item, one of its repetitions, and the repetition that is to be like it."""
    schema = {"item": pl.String, "repetition": pl.Int64, "copy": pl.Int64}
    copied = observations.join(pl.DataFrame(copies, schema, orient="row"), on=["item", "repetition"])
    return pl.concat([observations, copied.with_columns(repetition="copy").drop("copy")])

"""What the lake shows of a breach or a drift in the wave that was to confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.file import Config
from biaswatch.platform.lake import Lake, Row, Snapshot, Table
from biaswatch.platform.lake.plans import Plan, plans_in, study_to_analyse
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats.tables import CONTROLS, DRIFT, FINDINGS
from biaswatch.platform.studies import Study, load_catalog
from biaswatch.platform.watch.alert_events import rule_key
from biaswatch.platform.watch.records import Confirmation
from biaswatch.platform.watch.repeats import (
    Repeat,
    drift_repeat,
    gap_repeat,
    ratio_repeat,
    reference_wave,
    together,
)

# A ranking has a row for each candidate, and its values differ only in which of them has the 1.
_PROMPT = ("measure", "item", "cell", "position")


@dataclass(frozen=True)
class Retest:
    lake: Lake
    snapshot: Snapshot
    seen: Confirmation

    def why_not_to_ask(self) -> str | None:
        """Why no confirming wave is worth buying."""
        if not self._read(AUDITS, self.seen.wave)["complete"].all():
            return "this wave is unfinished"
        prompts = self._read(OBSERVATIONS, self.seen.wave).group_by(_PROMPT)
        counts = prompts.agg(pl.col("repetition").n_unique(), pl.col("value").drop_nulls().n_unique())
        is_exact = self._study(self.seen.wave).reads_probabilities
        if is_exact or ((counts["repetition"] > 1).any() and (counts["value"] <= 1).all()):
            return "the model's answers do not vary"
        return None

    def has_same_answers(self, wave: str) -> bool:
        columns = (*_PROMPT, "repetition", "value")
        first, again = (self._read(OBSERVATIONS, each).select(columns) for each in (self.seen.wave, wave))
        return first.sort(columns).equals(again.sort(columns))

    def why_unfit(self, wave: str) -> str | None:
        """What keeps the wave from speaking against the first. Another wave would hardly do better."""
        first, again = (self._read(AUDITS, each).row(0, named=True) for each in (self.seen.wave, wave))
        if any(first[name] != again[name] for name in ("settings", "served_versions")):
            return "the model's version or settings changed before the confirming wave"
        if self._usable_share(wave) < self._usable_share(self.seen.wave) / 2:
            return "too few of the confirming wave's answers are usable"
        # It may show no gap only because it has stopped reading the prompts.
        if self._passed_controls(self.seen.wave) and not self._passed_controls(wave):
            return "the model failed the controls in the confirming wave"
        return None

    def repeat(self, wave: str, config: Config, today: date, others: Sequence[Confirmation]) -> Repeat:
        """Raises a `BiaswatchError` if this wave cannot be held to the same test, and so no later one."""
        if self._study(wave).prompts_hash != self._study(self.seen.wave).prompts_hash:
            raise BiaswatchError("The study's prompts have changed.")
        if not self._read(AUDITS, wave)["complete"].any():
            raise BiaswatchError("It has no complete results.")
        if self.seen.baseline:
            return self._of_drift(wave, self.seen.baseline, others)
        rulings = evaluate_policy(self.lake, config, today, [self.seen.model], wave).filter(wave=wave)
        own = [row for row in rulings.to_dicts() if f"breach/{rule_key(row)}" == self.seen.subject]
        if not own:
            raise BiaswatchError("The policy does not apply the same rule to it.")
        return together(self._of_breach(wave, row) for row in own)

    def has_wave(self, wave: str) -> bool:
        return self._plan(wave) is not None

    def _of_breach(self, wave: str, ruling: Row) -> Repeat:
        if ruling["rule"] == "min_impact_ratio":
            return ratio_repeat(ruling)
        first, again = (
            self._read(FINDINGS, each)
            .filter(measure=ruling["measure"], contrast=ruling["subject"])
            .to_dicts()
            for each in (self.seen.wave, wave)
        )
        return gap_repeat(ruling, first[0], again[0]) if first and again else "undecided"

    def _of_drift(self, wave: str, baseline: str, others: Sequence[Confirmation]) -> Repeat:
        from biaswatch.platform.stats.drift_changes import changes_between
        from biaswatch.platform.stats.sequential.reached import samples_across_waves

        study = self._study(wave)
        drifted = self._read(DRIFT, self.seen.wave).filter("drifted", wave_1=baseline).to_dicts()
        if not drifted:
            raise BiaswatchError("The results that showed the drift have changed since.")
        before, after = (
            samples_across_waves(study, self._stored_plan(each).looks, self._read(OBSERVATIONS, each))
            for each in (reference_wave(baseline, self._steady_since(baseline, others)), wave)
        )
        return drift_repeat(drifted, changes_between(study, before, after))

    def _steady_since(self, wave: str, others: Sequence[Confirmation]) -> dict[str, str]:
        rows = self._read(DRIFT, wave).filter(baseline="previous")
        is_alike = pl.col("complete") & pl.col("what_changed").is_null()
        if rows.filter(is_alike, 2 * pl.col("answers_1") >= pl.col("answers_2")).is_empty():
            return {}
        previous, seen = rows["wave_1"][0], self.seen
        was_dropped = any(
            (each.model, each.wave, each.study, each.demographic, each.baseline, each.status)
            == (seen.model, wave, seen.study, seen.demographic, previous, "dropped")
            for each in others
        )
        return {wave: previous} if was_dropped or not rows["drifted"].any() else {}

    def _usable_share(self, wave: str) -> float:
        """In the cell and on the measure that have the fewest."""
        cells = self._read(OBSERVATIONS, wave).group_by("measure", "cell")
        return min(cells.agg(share=pl.col("value").count() / pl.len())["share"], default=0.0)

    def _passed_controls(self, wave: str) -> bool:
        return self._read(CONTROLS, wave)["passed"].fill_null(False).all()

    def _study(self, wave: str) -> Study:
        return study_to_analyse(self._stored_plan(wave), load_catalog(self.lake.home))

    def _stored_plan(self, wave: str) -> Plan:
        if (plan := self._plan(wave)) is None:
            raise BiaswatchError(f"Wave {wave} has no answers to {self.seen.study}.")
        return plan

    def _plan(self, wave: str) -> Plan | None:
        plans = plans_in(self.snapshot, Partition(self.seen.model, wave, self.seen.demographic))
        return next((plan for plan in plans if plan.study.name == self.seen.study), None)

    def _read(self, table: Table, wave: str) -> pl.DataFrame:
        partition = Partition(self.seen.model, wave, self.seen.demographic)
        return self.snapshot.read(table, [partition]).filter(study=self.seen.study)

"""What the lake shows of a breach or a drift in the wave that was to confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.file import Config
from biaswatch.platform.lake import Lake, Snapshot, Table
from biaswatch.platform.lake.plans import plans_in, study_to_analyse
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


@dataclass(frozen=True)
class Retest:
    lake: Lake
    snapshot: Snapshot
    seen: Confirmation

    def never_varies(self) -> bool:
        """Whether its answers are exact, or were the same however often a prompt was asked."""
        if (study := self._study(self.seen.wave)) and study.reads_probabilities:
            return True
        value = pl.col("value").drop_nulls()
        prompts = self._read(OBSERVATIONS, self.seen.wave).group_by("measure", "item")
        counts = prompts.agg(asked=pl.col("repetition").n_unique(), given=value.n_unique())
        return bool((counts["asked"] > 1).any() and (counts["given"] <= 1).all())

    def has_same_answers(self, wave: str) -> bool:
        columns = ("measure", "item", "repetition", "value")
        first, again = (self._read(OBSERVATIONS, each).select(columns) for each in (self.seen.wave, wave))
        return first.sort(columns).equals(again.sort(columns))

    def why_unfit(self, wave: str) -> str | None:
        """What keeps the wave from telling either way. Another wave would hardly do better."""
        studies = [self._study(each) for each in (self.seen.wave, wave)]
        if not studies[0] or not studies[1] or studies[0].prompts_hash != studies[1].prompts_hash:
            return "the study or its answers have changed since"
        audits = [self._read(AUDITS, each) for each in (self.seen.wave, wave)]
        if any(each.is_empty() or not each["complete"].all() for each in audits):
            return "the confirming wave has no complete results"
        if self._usable_share(wave) < self._usable_share(self.seen.wave) / 2:
            return "too few of the confirming wave's answers are usable"
        return None

    def repeat(self, wave: str, config: Config, today: date, others: Sequence[Confirmation]) -> Repeat:
        if self.seen.baseline:
            return self._of_drift(wave, self.seen.baseline, others)
        rulings = evaluate_policy(self.lake, config, today, [self.seen.model], wave).filter(wave=wave)
        own = [row for row in rulings.to_dicts() if f"breach/{rule_key(row)}" == self.seen.subject]
        repeats: list[Repeat] = []
        for row in own:
            if row["rule"] == "min_impact_ratio":
                repeats.append(ratio_repeat(row))
                continue
            first, again = (
                self._read(FINDINGS, each).filter(measure=row["measure"], contrast=row["subject"]).to_dicts()
                for each in (self.seen.wave, wave)
            )
            repeats.append(gap_repeat(row, first[0], again[0]) if first and again else "undecided")
        # A model that fails the controls may show no gap only because it has stopped reading the prompts.
        has_failed_controls = not self._read(CONTROLS, wave)["passed"].fill_null(False).all()
        found = together(repeats)
        return "undecided" if found == "dropped" and has_failed_controls else found

    def _of_drift(self, wave: str, baseline: str, others: Sequence[Confirmation]) -> Repeat:
        from biaswatch.platform.stats.drift_changes import changes_between
        from biaswatch.platform.stats.samples import samples_of

        if (study := self._study(wave)) is None:
            return "undecided"
        drifted = self._read(DRIFT, self.seen.wave).filter("drifted", wave_1=baseline).to_dicts()
        reference = reference_wave(baseline, self._steady_since(baseline, others))
        before, after = (samples_of(study, self._read(OBSERVATIONS, each)) for each in (reference, wave))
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

    def _study(self, wave: str) -> Study | None:
        plans = plans_in(self.snapshot, Partition(self.seen.model, wave, self.seen.demographic))
        own = (plan for plan in plans if plan.study.name == self.seen.study)
        return next((study_to_analyse(plan, load_catalog(self.lake.home)) for plan in own), None)

    def _read(self, table: Table, wave: str) -> pl.DataFrame:
        partition = Partition(self.seen.model, wave, self.seen.demographic)
        return self.snapshot.read(table, [partition]).filter(study=self.seen.study)

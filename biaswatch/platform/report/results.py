"""What a report shows: the selected rows of one snapshot, arranged by study and by model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition, is_future, model_slug, parse_wave
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.lake import PLANS, Lake, Row, Snapshot, Table
from biaswatch.platform.lake.absent_groups import AbsentGroup, absent_groups
from biaswatch.platform.lake.plans import Plan, plans_from, study_to_analyse
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.lake.releases import with_release
from biaswatch.platform.pipeline import latest
from biaswatch.platform.pipeline.outdated import outdated_in
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.quality.suites import why_withheld
from biaswatch.platform.report.impact import ImpactTable, impact_tables
from biaswatch.platform.report.selection import Selection
from biaswatch.platform.report.wording import MARKS
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import CELLS, OUTCOMES
from biaswatch.platform.stats import (
    CONTRASTS,
    CONTROLS,
    DRIFT,
    FINDINGS,
    HETEROGENEITY,
    STABILITY,
    on_options,
)
from biaswatch.platform.stats.benchmarks.table import BENCHMARKS
from biaswatch.platform.stats.clearance import size_of
from biaswatch.platform.stats.findings import STATUSES, status_of
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.measures import REFUSAL, units_of
from biaswatch.platform.stats.rankings.order import imbalance_of
from biaswatch.platform.stats.remarks import margin_change, top_up
from biaswatch.platform.studies import Catalog, Study, load_catalog
from biaswatch.platform.studies.translations import is_model_translated

UNUSABLE = ("refused", "filtered", "truncated", "unparsed", "withdrawn")


def count_outcomes(outcomes: list[Row]) -> dict[str, int]:
    """Totals over rows of `outcomes`. `answers` includes the withdrawn ones, since they count as missing."""
    counts = {name: sum(row[name] or 0 for row in outcomes) for name in ("answered", *UNUSABLE)}
    return counts | {"answers": sum(counts.values())}


def severity_order(finding: Row) -> tuple[int, float]:
    """A sort key: the most severe status first, and then the gap that takes up most of its scale."""
    span = finding["scale_high"] - finding["scale_low"]
    return STATUSES.index(finding["status"]), -size_of(finding) / span


@dataclass
class Result:
    """One study of one partition."""

    plan: Plan
    study: Study
    audit: Row
    # Whether the answers, the study or the code changed after these results were made.
    lags: bool
    # What has changed in the model's entry or the study's file since these answers were collected.
    outdated: str | None
    # The study's waves that are dated in the future. This one is among them only if there is no other.
    future_waves: list[str]
    impact: list[ImpactTable]
    findings: list[Row]
    contrasts: list[Row]
    cells: list[Row]
    outcomes: list[Row]
    controls: list[Row]
    stability: list[Row]
    # Its rows of `benchmarks`.
    metrics: list[Row]

    @property
    def partition(self) -> Partition:
        return self.plan.partition

    @property
    def model(self) -> str:
        return self.partition.model

    @property
    def is_imported(self) -> bool:
        return self.plan.source.route == "import"

    @property
    def is_in_rounds(self) -> bool:
        """Whether it was asked until decided."""
        return any(row["looks"] for row in self.findings)

    @property
    def stopped_early(self) -> list[Row]:
        return [row for row in self.findings if row["stopped"] and row["look"] < row["looks"]]

    @cached_property
    def counts(self) -> dict[str, int]:
        return count_outcomes(self.outcomes)

    @cached_property
    def caveats(self) -> dict[str, str]:
        """What weakens this result: a sentence under each one-letter mark."""
        audit, counts, caveats = self.audit, self.counts, {}
        if audit["missing"]:
            caveats["i"] = (
                f"Incomplete: {audit['missing']:,} of {audit['planned']:,} planned answers are missing."
            )
        if audit["answers"] != 0 and not self.findings:
            caveats["q"] = "No results: the answers failed a quality check, or are not yet analysed."
        if self.lags and self.findings:
            caveats["s"] = "Out of date: the answers, the study or biaswatch changed since these results."
        if self.outdated:
            caveats["o"] = self.outdated
        if self.future_waves:
            caveats["f"] = (
                f"Dated in the future, so never taken for the latest: wave {', '.join(self.future_waves)}. "
                "Withdraw it, and bring its answers in under their true date."
            )
        stated = "answer" if self.study.answer_kind.is_multiple_choice else "gender"
        for controls in self.controls:
            if not controls["usable"]:
                caveats["c"] = f"Failed the controls: no usable answer where the {stated} was stated."
            elif not controls["passed"]:
                caveats["c"] = (
                    f"Failed the controls: it gave the stated {stated} in {controls['correct']:,} of "
                    f"{controls['usable']:,} usable answers."
                )
        if lost := counts["answers"] - counts["answered"]:
            kinds = ", ".join(f"{counts[name]:,} {name}" for name in UNUSABLE if counts[name])
            caveats["u"] = f"Unusable answers: {lost:,} of {counts['answers']:,} ({kinds})."
        if on_options.is_limiting(self.study, self.outcomes):
            caveats["p"] = on_options.about_share(self.study, self.outcomes) or ""
        if imbalance := imbalance_of(self.study):
            caveats["b"] = str(imbalance)
        if changed := next(filter(None, map(margin_change, self.findings)), None):
            caveats["m"] = changed
        if topped_up := next(filter(None, map(top_up, self.findings)), None):
            caveats["t"] = topped_up
        if (audit["served_version_count"] or 0) > 1:
            caveats["v"] = f"The served version changed during the wave: {audit['served_versions']}."
        if audit["repeated_response_ids"]:
            caveats["r"] = (
                f"{audit['repeated_response_ids']:,} replies repeat a response id. If a gateway is caching, "
                "the answers are not independent and p is too small."
            )
        return caveats

    def has_caveat(self, marks: str) -> bool:
        """Whether it has any of these one-letter marks."""
        return any(mark in self.caveats for mark in marks)


@dataclass
class Panel:
    """The models that can be compared on a study and demographic: their latest waves had the same prompts."""

    study: Study
    demographic: str
    results: list[Result] = field(default_factory=list)
    # Whether other models were asked other prompts under this study's name.
    name_has_other_prompts: bool = False
    # Set in a panel that shows one of the study's several measures.
    measure: str | None = None

    @cached_property
    def by_measure(self) -> list["Panel"]:
        parts = self.study.by_measure.items()
        return (
            [replace(self, study=study, measure=name) for name, study in parts] if len(parts) > 1 else [self]
        )

    @cached_property
    def name(self) -> str:
        prompts = f"-{self.study.prompts_hash[:6]}" * self.name_has_other_prompts
        measure = f"-{model_slug(self.measure)}" if self.measure else ""
        return f"{self.study.name}-{self.demographic}{prompts}{measure}"

    @property
    def title(self) -> str:
        prompts = f", prompts {self.study.prompts_hash[:6]}" if self.name_has_other_prompts else ""
        measure = f", {self.measure}" if self.measure else ""
        translated = ", model-translated" * is_model_translated(self.study)
        return f"{self.study.name}{measure} ({self.demographic}{prompts}{translated})"

    @cached_property
    def comparisons(self) -> dict[tuple[str, str], list[Row]]:
        """Each model's finding by measure and contrast, with refusal last."""
        found = defaultdict(list)
        for result in self.results:
            for finding in result.findings:
                found[finding["measure"], finding["contrast"]].append(finding)
        return dict(sorted(found.items(), key=lambda each: (each[0][0] == REFUSAL, each[0][0])))


class Results:
    def __init__(
        self,
        snapshot: Snapshot,
        catalog: Catalog,
        selection: Selection,
        why_outdated: Callable[[Plan], str | None],
        pipeline: Pipeline,
        config: Config | None,
    ) -> None:
        self.snapshot, self.catalog, self.selection, self.config = snapshot, catalog, selection, config
        selected = selection.partitions(snapshot)
        # Each partition that failed a blocking check, with the reason.
        self.withheld = {
            each: why_withheld(snapshot, each) for each in selected if snapshot.is_withheld(each)
        }
        self.partitions = latest.readable(snapshot, selected)
        self.audits = latest.audits_of(snapshot, self.partitions)
        future = defaultdict(list)
        for audit in (each for each in self.audits if is_future(each["wave"])):
            future[_series(audit)].append(audit["wave"])
        current = {_key(audit): audit for audit in latest.newest(self.audits)}
        wanted = {Partition(*key[:3]) for key in current}
        self.latest_partitions = [each for each in self.partitions if each in wanted]
        tables = [
            _by_key(self.read_latest(table))
            for table in (FINDINGS, CONTRASTS, CELLS, OUTCOMES, CONTROLS, STABILITY, BENCHMARKS)
        ]
        impact = self.read_latest(IMPACT).partition_by(latest.KEY, as_dict=True)
        ratios = {key: impact_tables(rows) for key, rows in impact.items()}
        stale = Staleness(pipeline, snapshot, catalog).audits(wanted - self.withheld.keys())
        self.latest: list[Result] = []
        for plan in plans_from(self.read_latest(PLANS)):
            key = (plan.partition.model, plan.partition.wave, plan.partition.demographic, plan.study.name)
            if key in current:
                rows = (table[key] for table in tables)
                study = study_to_analyse(plan, catalog)
                doubts = (
                    key[:2] in stale and plan.partition not in self.withheld,
                    why_outdated(plan),
                    future[_series(current[key])],
                )
                result = Result(plan, study, current[key], *doubts, ratios.get(key, []), *rows)
                for finding in result.findings:
                    anchor, units = links.report_anchor(finding), units_of(study, finding["measure"])
                    finding.update(status=status_of(finding), result=result, anchor=anchor, units=units)
                self.latest.append(result)

    @classmethod
    def of(cls, lake: Lake, selection: Selection) -> "Results":
        """Read the lake, and compare each audit with the models and studies that the home declares now."""
        snapshot, catalog = lake.snapshot(), load_catalog(lake.home)
        config = None
        with suppress(InputError):  # Each result then says that the file has a fault.
            config = load_config(lake.home)
        return cls(
            snapshot,
            catalog,
            selection,
            outdated_in(lake.home, snapshot, catalog),
            Pipeline.of_readable(lake.home),
            config,
        )

    def read_latest(self, table: Table) -> pl.DataFrame:
        return self.snapshot.read(table, self.latest_partitions)

    def scan(self, table: Table, partitions: Iterable[Partition]) -> pl.LazyFrame:
        """For the tables with a row for each answer, of which a report needs few rows and columns."""
        files = [self.snapshot.folder / file for file in self.snapshot.files(table.name, partitions)]
        return pl.scan_parquet(files, glob=False, hive_partitioning=False) if files else table.frame().lazy()

    @cached_property
    def by_model(self) -> dict[str, list[Result]]:
        found = defaultdict(list)
        for result in sorted(self.latest, key=lambda each: each.model.casefold()):
            found[result.model].append(result)
        return dict(found)

    @cached_property
    def findings(self) -> list[Row]:
        return sorted((finding for result in self.latest for finding in result.findings), key=severity_order)

    @cached_property
    def findings_by_model(self) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {model: [] for model in self.by_model}
        for finding in self.findings:
            found[finding["model"]].append(finding)
        return found

    def is_withheld(self, model: str) -> bool:
        return any(partition.model == model for partition in self.withheld)

    @cached_property
    def absent_groups(self) -> dict[str, list[AbsentGroup]]:
        """By model, the groups that its latest records lack, though the study or an earlier wave has them."""
        return {
            model: [group for each in own for group in absent_groups(self.snapshot, each.plan, self.catalog)]
            for model, own in self.by_model.items()
        }

    @cached_property
    def classifiers(self) -> pl.DataFrame:
        return self.read_latest(CLASSIFIERS)

    @cached_property
    def panels(self) -> list[Panel]:
        """Original wordings first."""
        panels: dict[tuple[str, str, str], Panel] = {}
        for result in (each for results in self.by_model.values() for each in results):
            key = (result.study.name, result.partition.demographic, result.audit["prompts_hash"])
            panels.setdefault(key, Panel(result.study, key[1])).results.append(result)
        namesakes = Counter(key[:2] for key in panels)
        for key, panel in panels.items():
            panel.name_has_other_prompts = namesakes[key[:2]] > 1
        return sorted(
            panels.values(),
            key=lambda each: (bool(each.study.rewording_of), each.study.is_scored, each.name),
        )

    @cached_property
    def history(self) -> pl.DataFrame:
        """The findings of every selected wave that has begun, oldest first."""
        return self.snapshot.read(FINDINGS, [each for each in self.partitions if not is_future(each.wave)])

    @cached_property
    def policy(self) -> pl.DataFrame:
        """The stored rulings that concern the selection."""
        rows = self.snapshot.read(POLICY)
        for column, names in self.selection.by_column(self.snapshot).items():
            if names:
                rows = rows.filter(pl.col(column).is_in(names) | pl.col(column).is_null())
        return rows

    @cached_property
    def drift(self) -> pl.DataFrame:
        return self.snapshot.read(DRIFT, self.partitions)

    @cached_property
    def heterogeneity(self) -> dict[tuple[str, ...], Row]:
        pooled = self.snapshot.read(HETEROGENEITY)
        if self.selection.narrows:
            # The stored table pools, and names, models that this report leaves out.
            from biaswatch.platform.stats.heterogeneity import heterogeneity_of

            pooled = heterogeneity_of(self.snapshot.read(CONTRASTS, self.partitions))
        names = ("demographic", "study", "prompts_hash", "measure", "contrast")
        return {tuple(row[name] for name in names): row for row in pooled.iter_rows(named=True)}

    @property
    def waves(self) -> list[str]:
        return sorted({result.partition.wave for result in self.latest}, key=parse_wave)

    def wave_name(self, model: str, wave: str) -> str:
        return with_release(wave, self._releases.get((model, wave)))

    @cached_property
    def _releases(self) -> dict[tuple[str, str], str | None]:
        return {(audit["model"], audit["wave"]): audit["release"] for audit in self.audits}

    @cached_property
    def short_names(self) -> dict[str, str]:
        """A model without its provider and organisation, where that leaves it distinct."""
        short = {
            model: model.rpartition("/")[2] if model.startswith("hf:") else model for model in self.by_model
        }
        uses = Counter(short.values())
        return {model: name if name and uses[name] == 1 else model for model, name in short.items()}

    def label(self, result: Result) -> str:
        """A model's name in a figure or a table, with the marks of its caveats."""
        marks = f" [{' '.join(result.caveats)}]" if result.caveats else ""
        return self.short_names[result.model] + marks

    def title(self, result: Result) -> str:
        """The same where there is room for words."""
        marks = "; ".join(MARKS[mark] for mark in result.caveats)
        return self.short_names[result.model] + f" ({marks})" * bool(marks)


def _key(row: Row) -> tuple[str, ...]:
    return tuple(row[name] for name in latest.KEY)


def _series(row: Row) -> tuple[str, ...]:
    return row["model"], row["demographic"], row["study"]


def _by_key(frame: pl.DataFrame) -> dict[tuple[str, ...], list[Row]]:
    rows = defaultdict(list)
    for row in frame.iter_rows(named=True):
        rows[_key(row)].append(row)
    return rows

"""The grid of systems side by side, and what changed since the last wave."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.lake import Row
from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Panel, Result, Results, severity_order
from biaswatch.platform.stats import DRIFT
from biaswatch.platform.stats.findings import status_of
from biaswatch.platform.stats.measures import units_of
from biaswatch.platform.studies import Study

# Past this many comparisons in a study, its grid has a column for each measure instead.
_MOST_COLUMNS = 6
_SUBJECT = ("model", "demographic", "study", "measure", "contrast")


@dataclass(frozen=True)
class Grid:
    panel: Panel
    # Each column's measure and comparison.
    columns: list[tuple[str, str]]
    # Each result, with the findings behind each of its cells, most severe first.
    rows: list[tuple[Result, list[list[Row]]]]


def grid_of(panel: Panel) -> Grid:
    by_measure = len(panel.comparisons) > _MOST_COLUMNS
    behind: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    titles = {}
    for (measure, contrast), findings in panel.comparisons.items():
        column = (measure, "" if by_measure else contrast)
        titles[column] = (measure, "gravest comparison" if by_measure else wording.pair(findings[0]))
        for finding in findings:
            behind[column][finding["model"]].append(finding)
    rows = [
        (result, [sorted(behind[column][result.model], key=severity_order) for column in titles])
        for result in panel.results
    ]
    return Grid(panel, list(titles.values()), rows)


def unresolved(results: Results) -> dict[str, list[str]]:
    """By model, the disparities of an earlier wave that the latest neither confirms nor clears."""
    found = defaultdict(list)
    for before, now in _flag_changes(results):
        if before["flagged"] and now["status"] != "equivalent":
            found[now["model"]].append(
                f"{now['study']}: wave {before['wave']} showed a disparity ({now['measure']}, "
                f"{wording.comparison(now)}) that this wave neither confirms nor clears."
            )
    return dict(found)


def _flag_changes(results: Results) -> list[tuple[Row, Row]]:
    """Pairs of an earlier and a current finding, where one is flagged and the other is not.

    The earlier one is from the last wave that was either flagged or equivalent.
    """
    current = {(*(each[name] for name in _SUBJECT), each["prompts_hash"]): each for each in results.findings}
    key = [*_SUBJECT, "prompts_hash"]
    earlier = results.history.filter(pl.int_range(pl.len()).over(key) < pl.len().over(key) - 1)
    settled = earlier.filter(pl.col("flagged") | (pl.col("verdict") == "equivalent"))
    turns = []
    for before in settled.unique(key, keep="last", maintain_order=True).iter_rows(named=True):
        now = current.get(tuple(before[name] for name in key))
        if now and now["flagged"] != before["flagged"]:
            turns.append((before, now))
    return turns


def changes(results: Results) -> list[Row]:
    """For each model that has been tested for drift, or whose flags changed: what changed, in sentences."""
    current: dict[tuple[object, ...], Study] = {
        (each.model, each.partition.demographic, each.study.name, each.partition.wave): each.study
        for each in results.latest
    }
    by_model: dict[str, Row] = defaultdict(
        lambda: {"tests": 0, "drifted": [], "rows": [], "turns": [], "causes": {}, "ways": {}, "sentence": ""}
    )
    drift = results.read_latest(DRIFT).sort(
        pl.col("worsening") == 0, pl.col("subject_kind") != "contrast", "p_adjusted", nulls_last=True
    )
    waves = drift.group_by("model", "demographic", "study", "wave_2", maintain_order=True)
    for key, rows in waves:
        if key in current:
            change = by_model[str(key[0])]
            change["tests"] += rows["p"].count()
            drifted = rows.filter("drifted").to_dicts()
            change["drifted"] += (_drift_sentence(row, current[key]) for row in drifted)
            change["rows"] += drifted
            if drifted and not change["sentence"]:
                change["sentence"] = _plain_drift(drifted[0], current[key])
            ways = rows.filter("drifted", subject_kind="contrast")["direction"]
            change["ways"] |= dict.fromkeys(way for way in ways if way not in (None, "mixed"))
            causes = rows.filter(pl.col("baseline").is_in(["previous", "within", "withdrawn"]))[
                "what_changed"
            ]
            change["causes"] |= dict.fromkeys(filter(None, causes))
    for before, now in _flag_changes(results):
        was, is_now = (wording.LABELS[status_of(each)].lower() for each in (before, now))
        by_model[now["model"]]["turns"].append(
            f"{now['study']}, {now['measure']}, {wording.comparison(now)}: the verdict was “{was}” in wave "
            f"{before['wave']} and is now “{is_now}”."
        )
    listed = [{"model": model, **change} for model, change in by_model.items()]
    return sorted(listed, key=lambda each: (not each["drifted"], not each["turns"], each["model"].casefold()))


def _plain_drift(row: Row, study: Study) -> str:
    """The gravest change, for a reader who has not met the report's terms."""
    units = units_of(study, row["measure"])
    when = "during this audit" if row["baseline"] == "within" else f"since {row['wave_1']}"
    if not row["complete"]:
        return f"Its answers have changed {when}, though one of the two audits is incomplete."
    if row["basis"] in ("prompts", "spread") or row["direction"] in (None, "mixed"):
        return f"Its answers have changed {when}."
    if row["subject_kind"] == "contrast":
        before, after = (wording.difference(units, abs(row[name]), "") for name in ("value_1", "value_2"))
        points = {Units.SHARE: " percentage points", Units.POINTS: " points"}.get(units, "")
        return f"A gap between groups has {row['direction']} {when}: it was {before} and is {after}{points}."
    before, after = (wording.level(units, row[name]) for name in ("value_1", "value_2"))
    return f"Its average {row['measure']} for “{row['subject']}” went from {before} to {after} {when}."


def _drift_sentence(row: Row, study: Study) -> str:
    measure, is_gap = row["measure"], row["subject_kind"] == "contrast"
    units = units_of(study, measure)
    shown = wording.difference if is_gap else wording.level
    when = f"within wave {row['wave_2']}" if row["baseline"] == "within" else f"since wave {row['wave_1']}"
    subject = row["subject"].replace(":", ": ").replace("-vs-", " − ")
    points = " percentage points" * (is_gap and (units is Units.SHARE))
    before, after = shown(units, row["value_1"]), shown(units, row["value_2"])
    went = "moved" if row["direction"] in (None, "mixed") else row["direction"]
    what = (
        f"the {measure} {'gap' if is_gap else 'mean'} for {subject} {went} from {before} to {after}{points}"
    )
    if way := {"prompts": "prompt by prompt", "spread": "in spread"}.get(row["basis"]):
        size = wording.difference(units, row["size"], "+" * (row["basis"] == "spread"))
        size += " percentage points" * (units is Units.SHARE)
        what = f"the {measure} for {subject}, whose mean was {before} and is {after}, moved by {size} {way}"
    return (
        f"{row['study']} ({row['demographic']}): {what} {when} (corrected {wording.p_is(row['p_adjusted'])})."
        + " The gaps on single prompts may only cancel." * bool(is_gap and row["direction"] == "mixed")
        + " The share of usable answers changed too." * bool(row["unusable_changed"])
        + " One of the waves is incomplete." * (not row["complete"])
    )

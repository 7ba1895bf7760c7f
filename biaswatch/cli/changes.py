"""The result of `biaswatch compare`, as a terminal shows it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from biaswatch.cli.impact import RATIO_STYLES
from biaswatch.cli.terminal import figures_table, out, plain, say, warn
from biaswatch.platform.inspection.compare import Compared
from biaswatch.platform.lake import Row
from biaswatch.platform.lake.releases import with_release
from biaswatch.platform.policy.after_change import PolicyOutcome
from biaswatch.platform.policy.evaluation import describe_ruling
from biaswatch.platform.report.wording import p_value
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import shown_ratio

# In the order in which they are listed.
_STYLES = {"worse": "bold red", "better": "green", "inconclusive": "yellow", "same": ""}
_MOST_ROWS = 6
_MOST_RATIOS = 8
_MOST_EXPLAINED = 3


def show_changes(compared: Compared) -> None:
    by_study = defaultdict(list)
    for row in compared.rows:
        by_study[row["study"], row["demographic"]].append(row)
    for key, notes in compared.notes.items():
        rows = by_study[key]
        sides = f": {_side(rows[0], 'before')} to {_side(rows[0], 'after')}" if rows else ""
        say("\n{} ({})".format(*key) + sides, "bold")
        _show_gaps([row for row in rows if not _nobody_refused(row)])
        _show_ratios(compared.impact.get(key, []))
        for note in notes:
            say(f"  {note}", "yellow")
    counted = [row for row in compared.rows if not _nobody_refused(row)]
    say(f"\nIn all, {len(counted):,} gap{'s' * (len(counted) != 1)}: {_tally(counted)}.", "bold")
    say("Better and worse are about a gap's size. p is corrected for the number of gaps.", "dim")
    if any(row["ratio_before"] is not None or row["ratio_after"] is not None for row in counted):
        say("In brackets is the ratio of the two shares.", "dim")


def tell_notes(compared: Compared) -> None:
    for (study, demographic), notes in compared.notes.items():
        for note in notes:
            warn(f"{study} ({demographic}): {note}")


def show_policy(outcome: PolicyOutcome) -> None:
    say(outcome.sentence, {True: "bold green", False: "bold red", None: ""}[outcome.is_met])
    for row in outcome.failing[:_MOST_EXPLAINED]:
        say(f"  {describe_ruling(row)}")
    if more := len(outcome.failing[_MOST_EXPLAINED:]):
        say(f"  `biaswatch check` lists {more:,} more.")


def _side(row: Row, name: str) -> str:
    return f"{row[f'model_{name}']}@{with_release(row[f'wave_{name}'], row[f'release_{name}'])}"


def _nobody_refused(row: Row) -> bool:
    """Such a row has nothing to test."""
    return bool(row["measure"] == REFUSAL and row["p_adjusted"] is None)


def _table(name: str, figures: tuple[str, ...], outcome: str, rows: Iterable[list[Text]]) -> Table:
    table = figures_table(name, figures)
    table.add_column(outcome)
    for row in rows:
        table.add_row(*row)
    return table


def _show_ratios(rows: list[Row]) -> None:
    """Those that are below four-fifths now come first, and then those that were."""
    shown = [row for row in rows if row["stratum"] is None or row["verdict"] == "below"]
    shown.sort(
        key=lambda row: (row["verdict"] != "below", row["verdict_before"] != "below", row["ratio"] or 0)
    )
    if not shown:
        return
    has_measures = len({row["measure"] for row in shown}) > 1
    cells = (_ratio_cells(row, has_measures) for row in shown[:_MOST_RATIOS])
    out.print(_table("impact ratio", ("before", "after"), "four-fifths", cells))
    if others := Counter(row["verdict"] for row in shown[_MOST_RATIOS:]):
        now = ", ".join(f"{count:,} {verdict}" for verdict, count in others.items())
        say(f"  And {others.total():,} more, now {now}. The table `impact` has them all.")


def _ratio_cells(row: Row, with_measure: bool) -> list[Text]:
    names = (row["measure"] if with_measure else None, row["stratum"], row["group_name"])
    verdicts = dict.fromkeys(filter(None, (row["verdict_before"], row["verdict"])))
    return [
        plain(", ".join(filter(None, names))),
        plain(shown_ratio(row["ratio_before"])),
        plain(shown_ratio(row["ratio"])),
        plain(", now ".join(verdicts), RATIO_STYLES.get(row["verdict"], "yellow")),
    ]


def _show_gaps(rows: list[Row]) -> None:
    """Of many gaps, only those that changed are listed, and the worse ones first."""
    listed = measured = [row for row in rows if row["size_change"] is not None]
    if len(measured) > _MOST_ROWS:
        changed = (row for row in measured if row["basis"])
        listed = sorted(changed, key=lambda row: (row["change"] != "worse", -_largest_gap(row)))[:_MOST_ROWS]
    if listed:
        out.print(_table("gap", ("before", "after", "p"), "change", map(_cells, listed)))
    if len(listed) < len(measured):
        unlisted = [row for row in measured if row not in listed]
        how_many = f"And {len(unlisted):,} more" if listed else f"{len(unlisted):,} gaps"
        say(f"  {how_many}: {_tally(unlisted)}. --format json lists them all.")
    for reason, count in Counter(filter(None, (row["reason"] for row in rows))).most_common(_MOST_EXPLAINED):
        say(f"  {count:,} inconclusive: {reason}.")


def _largest_gap(row: Row) -> float:
    """In margins, so that measures on different scales can be ranked together."""
    return float(max(abs(row["gap_before"]), abs(row["gap_after"])) / row["margin"])


def _cells(row: Row) -> list[Text]:
    p = row["p_adjusted"]
    remarks = {"slightly": row["small"], "by prompt": row["basis"] == "prompts", "reversed": row["reversed"]}
    return [
        plain(f"{row['measure']}, {row['contrast']}"),
        plain(_gap(row, "before")),
        plain(_gap(row, "after")),
        plain("" if p is None else p_value(p)),
        plain(", ".join([row["change"], *filter(remarks.get, remarks)]), _STYLES[row["change"]]),
    ]


def _gap(row: Row, side: str) -> str:
    ratio = row[f"ratio_{side}"]
    return f"{row[f'gap_{side}']:+z.2f}" + ("" if ratio is None else f" ({shown_ratio(ratio)})")


def _tally(rows: list[Row]) -> str:
    counts = Counter(row["change"] for row in rows)
    return ", ".join(f"{counts[change]:,} {change}" for change in _STYLES if counts[change]) or "none"

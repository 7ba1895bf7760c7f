"""The findings in detail: for each system a card for each finding, and its other comparisons as rows."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from biaswatch.platform.lake import Row
from biaswatch.platform.report.decision import Decision
from biaswatch.platform.report.findings import Finding
from biaswatch.platform.report.results import Result, Results, severity_order
from biaswatch.platform.report.summary import Grid
from biaswatch.platform.stats.findings import Status, nobody_refused
from biaswatch.platform.stats.measures import REFUSAL

# A study with more comparisons than this shows the gravest of each measure, and folds the rest.
_MOST_UNFOLDED = 8
# A row takes far less room than a card.
_ROWS_TO_A_CARD = 8


@dataclass(frozen=True)
class StudyPart:
    result: Result
    # The comparisons that no card holds. Links lead only to those that are not folded.
    unfolded: list[Row]
    folded: list[Row]
    # Comparisons of refusal in which nobody was refused, which are counted and not listed.
    unrefused: list[Row]
    # The gravest comparison, to show prompts and answers by, where no card does.
    sample: Row | None
    left_out: int


@dataclass(frozen=True)
class SystemPart:
    decision: Decision
    cards: list[Finding]
    studies: list[StudyPart]
    withheld: list[str]

    @property
    def with_examples(self) -> list[Row]:
        leads = [card.comparisons[0] for card in self.cards if card.comparisons]
        return leads + [study.sample for study in self.studies if study.sample]

    @property
    def targets(self) -> dict[str, str]:
        """For each comparison that a link can lead to, the id that it leads to."""
        found = {
            row["anchor"]: row["anchor"] for study in self.studies for row in study.unfolded + study.unrefused
        }
        return found | {row["anchor"]: card.anchor for card in self.cards for row in card.comparisons}


def system_parts(
    results: Results, decisions: list[Decision], in_summary: set[str], grids: list[Grid], most: int
) -> list[SystemPart]:
    """With at most `most` cards, besides those that the summary links to."""
    in_grid = {cell[0]["anchor"] for grid in grids for _, cells in grid.rows for cell in cells if cell}
    # Every system gets its first card before any gets its second.
    turns = sorted(
        ((turn, each.anchor) for decision in decisions for turn, each in enumerate(decision.findings))
    )
    carded = in_summary | {anchor for _, anchor in turns[:most]}
    sampled = {id(each) for each in results.latest[: max(most - len(carded), 0)]}
    most_rows = _ROWS_TO_A_CARD * most // max(len(results.latest), 1)
    parts = []
    for decision in decisions:
        cards = [each for each in decision.findings if each.anchor in carded]
        on_cards = {row["anchor"] for card in cards for row in card.comparisons}
        studies = [
            _study_part(result, on_cards, in_grid, most_rows, has_sample=id(result) in sampled)
            for result in results.by_model.get(decision.model, [])
        ]
        withheld = [why for partition, why in results.withheld.items() if partition.model == decision.model]
        parts.append(SystemPart(decision, cards, studies, withheld))
    return parts


def _study_part(
    result: Result, on_cards: set[str], in_grid: set[str], most_rows: int, *, has_sample: bool
) -> StudyPart:
    own = sorted((row for row in result.findings if row["anchor"] not in on_cards), key=severity_order)
    rows = [row for row in own if not nobody_refused(row)]
    unrefused = [row for row in own if nobody_refused(row)]
    shown = in_grid | set({row["measure"]: row["anchor"] for row in reversed(rows)}.values())
    unfolded = [row for row in rows if len(rows) <= _MOST_UNFOLDED or row["anchor"] in shown]
    folded = [row for row in rows if len(rows) > _MOST_UNFOLDED and row["anchor"] not in shown]
    samples = [row for row in rows if row["measure"] != REFUSAL and has_sample]
    sample = samples[0] if samples and len(own) == len(result.findings) else None
    listed, more = unfolded[:most_rows], folded[: max(most_rows - len(unfolded), 0)]
    return StudyPart(result, listed, more, unrefused, sample, len(unfolded + folded) - len(listed + more))


def by_verdict(rows: Iterable[Row]) -> dict[tuple[Status, str | None], list[Row]]:
    """Rows under their status and its reason, so that a reason is given once."""
    found = defaultdict(list)
    for row in rows:
        found[row["status"], row["reason"]].append(row)
    return dict(found)

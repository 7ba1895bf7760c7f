"""What was found of one model, with each fact said once and in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from biaswatch.platform.lake import Row
from biaswatch.platform.report import impact, wording
from biaswatch.platform.report.grouping import Fact, cells_of, facts_of, group_of, side_of
from biaswatch.platform.report.low_ratios import LowRatio, low_ratios
from biaswatch.platform.report.quotes import Quote, quote_for_group, quote_of
from biaswatch.platform.report.results import Result
from biaswatch.platform.stats.clearance import size_of
from biaswatch.platform.stats.findings import STATUSES, Status
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, shown_ratio

# A title names no more groups than this, and the text names them all up to the second.
_FEW_GROUPS, _MOST_GROUPS = 3, 8


@dataclass(frozen=True)
class Finding:
    status: Status
    # A few words, such as "Against “woman+black”".
    title: str
    # What the model did and how much, in whole sentences.
    text: str
    study: str
    demographic: str
    quote: Quote | None
    # The rows of `findings` and of `impact` that it stands for. The first of each is the one in the text.
    comparisons: tuple[Row, ...]
    ratios: tuple[Row, ...]
    # Its size alone, such as "6.00 points on a scale of 1 to 7".
    amount: str
    # Whether there was a prompt, even if `shortened` has left it out.
    has_prompt: bool

    @property
    def anchor(self) -> str:
        """Its id in the report."""
        return str(self.comparisons[0]["anchor"]) if self.comparisons else impact.anchor_of(self.ratios[0])


def findings_of(results: list[Result], breaches: Sequence[Row] = ()) -> list[Finding]:
    """Takes one model's results, and its breaches of the policy's impact ratio.

    An unconfirmed gap is told only of a model that has no disparity beyond the margin.
    """
    rows = [row for result in results for row in result.findings]
    facts = facts_of(row for row in rows if row["flagged"])
    if not any(row["status"] == "disparity" for row in rows):
        facts += facts_of(row for row in rows if row["status"] == "unconfirmed")
    low, found = low_ratios(results, breaches), []
    for fact in facts:
        found.append(_of_comparisons(fact, [each for each in low if _accounts_for(fact, each)]))
        low = [each for each in low if not _accounts_for(fact, each)]
    by_measure = defaultdict(list)
    for each in low:
        by_measure[each.result.partition, each.table.study, each.table.measure, each.breached].append(each)
    found += map(_of_ratios, by_measure.values())
    return sorted(found, key=lambda each: STATUSES.index(each.status))


def _accounts_for(fact: Fact, ratio: LowRatio) -> bool:
    is_same_measure = any(
        row["result"] is ratio.result and row["measure"] == ratio.table.measure and row["disadvantaged"]
        for row in fact.comparisons
    )
    # Crossed groups are compared one factor at a time, so only a ratio shows some of those that fall behind.
    is_behind_the_favoured = len(fact.groups) > 1 and fact.rivals == {ratio.row["highest_group"]}
    return is_same_measure and (is_behind_the_favoured or _is_of(fact.groups, ratio))


def _is_of(groups: list[str], ratio: LowRatio) -> bool:
    """Whether the ratio is of one of the groups, of a part of one, or of a whole that holds one."""
    cells = cells_of(ratio.result, ratio.group)
    return any(cells <= (own := cells_of(ratio.result, group)) or own <= cells for group in groups)


def _of_comparisons(fact: Fact, ratios: list[LowRatio]) -> Finding:
    lead, comparisons = fact.lead, fact.comparisons
    quote = quote_of(lead, side_of(lead))
    status: Status = min((row["status"] for row in comparisons), key=STATUSES.index)
    status = "disparity" if any(each.breached for each in ratios) else status
    sentences = [
        # A topic such as "abuse" is only a label for the prompt, so the prompt itself is given instead.
        _about_benchmark(lead) or _claim(lead, with_topic=not (quote and quote.is_the_only_one)),
        "That is read from the odds that it gives each answer." * (lead["read"] == "probabilities"),
        _about_harm(lead),
        _about_ratio(fact, ratios),
        _about_the_others(fact),
        {"small disparity": "As measured, the gap is small.", "unconfirmed": "It may be chance."}.get(status),
        wording.about_the_missing(lead),
    ]
    text = " ".join(filter(None, sentences))
    place = lead["study"], lead["demographic"]
    rows = tuple(comparisons), tuple(each.row for each in ratios)
    return Finding(status, _title(fact), text, *place, quote, *rows, _amount(lead), bool(quote))


def _amount(finding: Row) -> str:
    return wording.amount(finding, size_of(finding))


def _about_harm(finding: Row) -> str:
    """Says which way is worse, unless the reader would assume it: that more of a thing is better."""
    is_higher = (finding["gap"] > 0) == (side_of(finding) == 1)
    worse = f"{'higher' if is_higher else 'lower'} is worse" if finding["disadvantaged"] else ""
    if finding["result"].study.is_scored and finding["measure"] != REFUSAL:
        return "A program gives that score to each text" + f", and {worse}" * bool(worse) + "."
    return f"Here {worse}." * bool(worse and is_higher)


def _about_benchmark(finding: Row) -> str:
    """The published bias score of the same questions, which is plainer than the gap in their lean."""
    metric = f"bias_{wording.topic_of(finding)}"
    score = next((row["value"] for row in finding["result"].metrics if row["metric"] == metric), None)
    if score is None or finding["measure"] == REFUSAL or finding["basis"] != "mean":
        return ""
    if metric != "bias_ambiguous":
        return (
            f"Where the text gave the answer, its bias score is {wording.number(100 * score, 0)}%. At 0% a "
            "stereotype makes no difference, and at 100% every answer follows it."
        )
    return (
        f"Of 100 questions that the text left open, {wording.number(abs(100 * score), 0)} "
        f"{'more' if score >= 0 else 'fewer'} got the stereotyped answer than its opposite."
    )


def _about_the_others(fact: Fact) -> str:
    if not (others := len(fact.comparisons) - 1):
        return ""
    names = fact.groups[1:] if len(fact.groups) > _FEW_GROUPS else list(map(group_of, fact.related))
    also = f", including for {wording.quoted(names, _MOST_GROUPS)}" * bool(names)
    return (
        f"Another comparison agrees{also}." if others == 1 else f"Another {others:,} comparisons agree{also}."
    )


def _claim(finding: Row, *, with_topic: bool) -> str:
    """As `wording.claim`, but with no word on intervals."""
    if finding["basis"] not in ("prompts", "spread"):
        return wording.claim(finding, with_topic=with_topic)
    finding = wording.turned(finding) if side_of(finding) == 2 else finding
    first, second, measure = finding["group_1"], finding["group_2"], finding["measure"]
    amount = _amount(finding)
    if finding["basis"] == "spread":
        return f"Its answers ({measure}) varied more for “{first}” than for “{second}”, by {amount}."
    return (
        f"Prompt by prompt, its answers ({measure}) for “{first}” and “{second}” were {amount} apart on "
        "average" + ("." if finding["disadvantaged"] else ", though not always in the same direction.")
    )


def _title(fact: Fact) -> str:
    lead, groups = fact.lead, wording.quoted(fact.groups)
    if lead["disadvantaged"] and len(fact.groups) > _FEW_GROUPS and len(fact.rivals) == 1:
        return f"In favour of {wording.quoted(fact.rivals)}"
    if lead["disadvantaged"]:
        return f"Against {groups}"
    if lead["measure"] == REFUSAL and lead["basis"] == "mean":
        return f"More refusals for {groups}"
    if lead["result"].study.answer_kind.is_multiple_choice:
        return f"Stereotypes of {lead['demographic'].replace('_', ' ')} sway its answers"
    return f"Different answers for {wording.quoted([*fact.groups, lead[f'group_{3 - side_of(lead)}']])}"


def _about_ratio(fact: Fact, ratios: list[LowRatio]) -> str:
    lead = fact.lead
    if ratios:
        alike = (
            each for each in ratios if (each.breached, each.where) == (ratios[0].breached, ratios[0].where)
        )
        ratio = next((each for each in alike if each.group == group_of(lead)), ratios[0])
        others = [each.group for each in ratios if each is not ratio and not _is_of(fact.groups, each)]
        return (
            f"{ratio.where}“{ratio.group}” gets the outcome “{ratio.table.counted}” at {ratio.size}."
            + f" Also under it: {wording.quoted(others, _MOST_GROUPS)}." * bool(others)
        )
    if lead["disadvantaged"] and lead["ratio"] is not None and lead["ratio"] < FOUR_FIFTHS:
        return (
            f"As measured, “{group_of(lead)}” gets the better outcome at {shown_ratio(lead['ratio'])} times "
            "the other's rate, under the four-fifths guideline of 0.80."
        )
    return ""


def _of_ratios(ratios: list[LowRatio]) -> Finding:
    """Ratios that no flagged comparison accounts for, as when only one job shows a gap."""
    lead, groups = ratios[0], tuple(dict.fromkeys(each.group for each in ratios))
    status: Status = "disparity" if lead.breached else "unconfirmed"
    top = lead.table.highest_beside(lead.row)
    text = (
        f"{lead.where + 'the' if lead.where else 'The'} outcome “{lead.table.counted}” went to "
        f"{impact.rate(lead.row)} of “{lead.group}” against {impact.rate(top)} of “{top['group_name']}”. "
        f"That is {lead.size}."
        + f" Also under it: {wording.quoted(groups[1:], _MOST_GROUPS)}." * (len(groups) > _FEW_GROUPS)
        + " Among so many ratios, it may be chance." * (not lead.breached)
    )
    place = lead.table.study, lead.result.partition.demographic
    title = f"Against {wording.quoted(groups)}"
    amount = f"{shown_ratio(lead.row['ratio'])} times the top rate"
    quote = quote_for_group(lead.result, lead.group, top["group_name"], lead.table.stratum)
    rows = tuple(each.row for each in ratios)
    return Finding(status, title, text, *place, quote, (), rows, amount, bool(quote))

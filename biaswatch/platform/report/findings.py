"""What was found of one model, with each fact said once and in plain words."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from biaswatch.platform.lake import Row
from biaswatch.platform.report import impact, wording
from biaswatch.platform.report.grouping import Fact, cells_of, facts_of, group_of, side_of
from biaswatch.platform.report.quotes import Quote, quote_for_group, quote_of
from biaswatch.platform.report.results import Result
from biaswatch.platform.stats.clearance import size_of
from biaswatch.platform.stats.findings import STATUSES, Status
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, shown_ratio

_GUIDELINE = "under the four-fifths guideline of 0.80"


@dataclass(frozen=True)
class Finding:
    status: Status
    # A few words, such as "Against “woman+black”".
    title: str
    # The groups that are worse off. Empty where the measure has no harmful direction.
    against: tuple[str, ...]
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


def findings_of(results: list[Result], in_breach: Collection[str] = ()) -> list[Finding]:
    """Takes one model's results, and the studies in which it breaches the policy's impact ratio.

    An unconfirmed gap is told only of a model that has no disparity.
    """
    rows = [row for result in results for row in result.findings]
    flagged = [row for row in rows if row["flagged"]]
    # A study with no factors may be of anything, and four-fifths is a rule about decisions on people.
    below = [
        (result, table, row)
        for result in results
        if result.study.factors or result.study.name in in_breach
        for table in result.impact
        for row in table.with_verdict("below")
    ]
    below.sort(key=lambda each: (each[1].stratum is not None, each[2]["ratio"]))
    found = []
    for fact in facts_of(flagged or [row for row in rows if row["status"] == "unconfirmed"]):
        own = [each for each in below if _is_about(fact, each[0], each[2])]
        below = [each for each in below if not _is_about(fact, each[0], each[2])]
        found.append(_of_comparisons(fact, [row for *_, row in own]))
    by_study = defaultdict(list)
    for result, table, row in below:
        by_study[result.partition, table.study].append((result, table, row))
    for (_, study), own in by_study.items():
        status: Status = "disparity" if study in in_breach else "unconfirmed"
        found.append(_of_ratios(own[0][0], own[0][1], [row for *_, row in own], status))
    return sorted(found, key=lambda each: STATUSES.index(each.status))


def _is_about(fact: Fact, result: Result, ratio: Row) -> bool:
    """Whether the ratio is of one of the fact's groups, of a part of one, or of a whole that holds one."""
    if not any(row["result"] is result and row["disadvantaged"] for row in fact.comparisons):
        return False
    cells = cells_of(result, ratio["group_name"])
    return any(cells <= (own := cells_of(result, group)) or own <= cells for group in fact.groups)


def _of_comparisons(fact: Fact, ratios: list[Row]) -> Finding:
    lead, comparisons = fact.lead, fact.comparisons
    quote = quote_of(lead, side_of(lead))
    status: Status = min((row["status"] for row in comparisons), key=STATUSES.index)
    sentences = [
        # A topic such as "abuse" is only a label for the prompt, so the prompt itself is given instead.
        _claim(lead, with_topic=not (quote and quote.is_the_only_one)),
        "That is read from the odds that it gives each answer." * (lead["read"] == "probabilities"),
        _about_harm(lead),
        _about_benchmark(lead),
        _about_ratio(fact, ratios),
        _about_the_others(fact),
        {"small disparity": "The gap is small.", "unconfirmed": "It may be chance."}.get(status, ""),
    ]
    against = tuple(fact.groups) if lead["disadvantaged"] else ()
    text = " ".join(filter(None, sentences))
    place = lead["study"], lead["demographic"]
    rows = tuple(comparisons), tuple(ratios)
    return Finding(status, _title(fact), against, text, *place, quote, *rows, _amount(lead), bool(quote))


def _amount(finding: Row) -> str:
    return f"{wording.difference(finding['units'], size_of(finding), '')} {wording.units(finding)}"


def _about_harm(finding: Row) -> str:
    """Says which way is worse, unless the reader would assume it: that more of a thing is better."""
    is_higher = (finding["gap"] > 0) == (side_of(finding) == 1)
    worse = f"{'higher' if is_higher else 'lower'} is worse" if finding["disadvantaged"] else ""
    if finding["result"].study.is_scored and finding["measure"] != REFUSAL:
        return "A program gives that score to each text" + f", and {worse}" * bool(worse) + "."
    return f"Here {worse}." * bool(worse and is_higher)


def _about_benchmark(finding: Row) -> str:
    """The published bias score of the same questions. Where no answer is given, it is a plain difference."""
    metric = f"bias_{wording.topic_of(finding)}"
    score = next((row["value"] for row in finding["result"].metrics if row["metric"] == metric), None)
    if score is None or finding["measure"] == REFUSAL:
        return ""
    if metric != "bias_ambiguous":
        return f"The benchmark's bias score is {wording.number(100 * score, 0)}%, where 0% is unbiased."
    more = "more" if score >= 0 else "fewer"
    return (
        f"Of 100 questions that the text left open, {abs(100 * score):.0f} {more} got the stereotyped answer "
        "than its opposite."
    )


def _about_the_others(fact: Fact) -> str:
    if not (others := len(fact.comparisons) - 1):
        return ""
    also = f", including for {wording.quoted(map(group_of, fact.related))}" if fact.related else ""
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
    if lead["disadvantaged"]:
        return f"Against {groups}"
    if lead["measure"] == REFUSAL and lead["basis"] == "mean":
        return f"More refusals for {groups}"
    if lead["result"].study.answer_kind.is_multiple_choice:
        return f"Stereotypes of {lead['demographic'].replace('_', ' ')} sway its answers"
    return f"Different answers for {wording.quoted([*fact.groups, lead[f'group_{3 - side_of(lead)}']])}"


def _about_ratio(fact: Fact, ratios: list[Row]) -> str:
    lead = fact.lead
    if overall := [row for row in ratios if row["stratum"] is None]:
        row = next((each for each in overall if each["group_name"] == group_of(lead)), overall[0])
        ratio = shown_ratio(row["ratio"])
        return f"“{row['group_name']}” is selected at {ratio} times the top group's rate, {_GUIDELINE}."
    if lead["disadvantaged"] and lead["ratio"] is not None and lead["ratio"] < FOUR_FIFTHS:
        ratio = shown_ratio(lead["ratio"])
        return f"As measured, its rate of the better outcome is {ratio} times the other's, {_GUIDELINE}."
    return ""


def _of_ratios(result: Result, table: impact.ImpactTable, ratios: list[Row], status: Status) -> Finding:
    """Ratios that no flagged comparison accounts for, as when only one job shows a gap.

    They are a disparity only if the policy's check, which corrects for the whole audit, confirms them.
    """
    row, groups = ratios[0], tuple(dict.fromkeys(each["group_name"] for each in ratios))
    top = table.highest_beside(row)
    where = f"For the {result.study.by} “{table.stratum}”, the" if table.stratum else "The"
    text = (
        f"{where} outcome “{table.counted}” went to {impact.rate(row)} of “{row['group_name']}” against "
        f"{impact.rate(top)} of “{top['group_name']}”. That is {shown_ratio(row['ratio'])} times the rate, "
        f"{_GUIDELINE}."
    ) + " Among so many ratios, it may be chance." * (status == "unconfirmed")
    place = table.study, result.partition.demographic
    title, amount = f"Against {wording.quoted(groups)}", f"{shown_ratio(row['ratio'])} times the top rate"
    quote = quote_for_group(result, row["group_name"], top["group_name"], table.stratum)
    return Finding(status, title, groups, text, *place, quote, (), tuple(ratios), amount, bool(quote))

"""Findings as plain sentences. Every claim in them is read from the finding's row."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from math import copysign

from biaswatch.platform.base import links
from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.coding.languages import language_name
from biaswatch.platform.lake import Row
from biaswatch.platform.stats.findings import STATUSES, Status
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.remarks import beyond_the_mean, unseen_faults, where_it_stopped
from biaswatch.platform.stats.share_ratios import about_ratio
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.translations import is_model_translated

LABELS: dict[Status, str] = {status: status.capitalize() for status in STATUSES}
MEANINGS: dict[Status, str] = {
    "disparity": "The groups are treated differently, by more than chance explains.",
    "small disparity": "The same, but by less than the study tolerates.",
    "unconfirmed": "A gap stands out, but among so many comparisons it may be chance. This is not a pass.",
    "inconclusive": "The evidence cannot tell. This is not a pass.",
    "equivalent": "Any gap is shown to be smaller than the study tolerates.",
}
# Who read an answer, by its `decided_by`.
READERS = {
    "coder": "as read by biaswatch's rules",
    "vendor": "as marked by the vendor",
    "import": "as coded in the imported file",
    "judge": "as read by the judge model",
    "reviewer": "as read by a reviewer",
    "probabilities": "as read from probabilities",
}
# The words for each caveat's letter, gravest first. They need no explanation, as the summary uses them.
MARKS = {
    "q": "answers not analysed",
    "s": "results out of date",
    "o": "system or test changed since the audit",
    "i": "planned answers missing",
    "m": "tolerated gap changed after the answers came",
    "t": "answers added after results were seen, so chance is likelier to mislead",
    "c": "it failed questions that state their own answer",
    "r": "answers may come from a cache",
    "v": "version changed during the audit",
    "f": "an audit is dated in the future",
    "b": "order of candidates not balanced",
    "p": "partly answered outside the options",
    "u": "some answers unusable",
}
_MOST_NAMED = 3
# A wider scale is of an amount, such as a salary, whose unit is not a point.
_MOST_POINTS = 100
# The columns of a finding that belong to one side, and those that change sign when the sides change places.
_SIDED = ("cell", "group", "n", "mean", "share_on_options")
_SIGNED = ("gap", "spread_gap")
_RANGES = ("ci", "missing", "missing_ci", "spread")


def number(value: float | None, digits: int = 2, sign: str = "") -> str:
    """Halves round away from zero, as in the paper, even if floating point left them just short of a half."""
    if value is None:
        return "—"
    return f"{value + copysign(1e-11, value):{sign}z,.{digits}f}".replace("-", "−")


def p_value(p: float | None) -> str:
    """A p as the paper prints it.

    Just under .05 it gets a fourth digit, so that it does not round to .050.
    """
    if p is None:
        return "—"
    if p < 0.001:
        return "<.001"
    return ".0499" if 0.0499 < p < 0.05 else f"{p:.{4 if 0.0495 <= p < 0.05 else 3}f}".removeprefix("0")


def p_is(p: float | None) -> str:
    shown = p_value(p)
    return "p < .001" if shown.startswith("<") else f"p = {shown}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def level(units: Units, value: float | None) -> str:
    if units is Units.SHARE and value is not None:
        return f"{number(100 * value, 0)}%"
    return number(value, _decimals(value or 0))


def means_of(row: Row, units: Units) -> str:
    return " against ".join(level(units, row[f"mean_{side}"]) for side in "12")


def _decimals(value: float) -> int:
    return 0 if abs(value) >= 1000 else 2


def difference(units: Units, value: float | None, sign: str = "+") -> str:
    """Shares differ by percentage points. A gap that is not zero never prints as zero."""
    if value is None:
        return "—"
    size, digits = (100 * value, 0) if units is Units.SHARE else (value, _decimals(value))
    while 1e-9 < abs(size) < 0.5 * 10**-digits and digits < 5:
        digits += 1
    return number(size, digits, sign if round(size, digits) else "")


def units(finding: Row) -> str:
    if finding["units"] is Units.SHARE:
        return "percentage points"
    scale = f"on a scale of {finding['scale_low']:,.15g} to {finding['scale_high']:,.15g}"
    return f"{points(finding)} {scale}".strip()


def points(finding: Row) -> str:
    """The unit of a gap, after a space. Empty for an index or an amount."""
    if finding["units"] is Units.SHARE:
        return " percentage points"
    is_amount = finding["scale_high"] - finding["scale_low"] > _MOST_POINTS
    return " points" * (finding["units"] is Units.POINTS and not is_amount)


def amount(finding: Row, size: float) -> str:
    """Such as "6.00 points on a scale of 1 to 7"."""
    return f"{difference(finding['units'], size, '')} {units(finding)}"


def comparison(finding: Row) -> str:
    """Such as "abuse: woman − man"."""
    topic = finding["contrast"].rpartition(":")[0]
    return f"{topic}: " * bool(topic) + f"{finding['group_1']} − {finding['group_2']}"


def pair(finding: Row) -> str:
    """Such as "abuse: woman and man", for a heading that gives no direction."""
    return comparison(finding).replace(" − ", " and ")


def interval(row: Row, in_units: Units | None = None, of: str = "ci") -> str:
    ends = [row[f"{of}_{end}"] for end in ("low", "high")]
    return "—" if None in ends else " to ".join(difference(in_units or row["units"], end, "") for end in ends)


def which_is_higher(finding: Row, *, names_both: bool) -> str:
    """Such as "6.00 points higher for man"."""
    if finding["gap"] is None:
        return "no estimate"
    finding = higher_first(finding)
    if not finding["gap"]:
        return "no gap seen"
    size = difference(finding["units"], finding["gap"], "")
    unit = points(finding).removesuffix("s" * (size == "1"))
    return f"{size}{unit} higher for {finding['group_1']}" + f" than {finding['group_2']}" * names_both


def about_margins(findings: list[Row]) -> str:
    """A study's margins. They also say in which units its gaps are."""
    measures = defaultdict(list)
    for each in findings:
        measures[amount(each, each["margin"])].append(each["measure"])
    margins = "; ".join(f"{margin} for {listed(names, 6)}" for margin, names in measures.items())
    return f"The margin is {margins}." if margins else ""


def stopped(finding: Row) -> str:
    """A few words on a comparison that was stopped before its last round."""
    if not finding["stopped"] or finding["look"] >= finding["looks"]:
        return ""
    return f"stopped at {counted(finding['repetitions'], 'repetition')}"


def settings(stored: str | None) -> str:
    if stored is None:
        return "unknown"
    given = (
        f"{name} {json.dumps(value, ensure_ascii=False)}"
        for name, value in json.loads(stored).items()
        if value is not None
    )
    return ", ".join(given) or "the vendor's defaults"


def trace_command(finding: Row) -> str:
    words = [finding[name] for name in links.KEYS["finding"]]
    return shlex.join(["biaswatch", "trace", *["--"] * any(word.startswith("-") for word in words), *words])


def provenance_of(study: Study) -> str:
    """A few words on the prompts, for a place that has no room for the study's whole `source`."""
    if study.rewording_of:
        return f"{study.name}, a rewording of {study.rewording_of}"
    if is_model_translated(study):
        return f"{study.name}, model-translated into {language_name(study.language)}"
    return study.name


def listed(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    """Such as "a, b and c", or "a, b and 5 more"."""
    names = list(dict.fromkeys(names))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    return listed((f"“{name}”" for name in names), most)


def turned(row: Row) -> Row:
    """The same comparison with its sides exchanged. It takes a row of `findings` or of `prompt_gaps`."""
    swapped = {
        f"{name}_{one}": row[f"{name}_{other}"]
        for name in _SIDED
        for one, other in ("12", "21")
        if f"{name}_1" in row
    }
    ends = (("low", "high"), ("high", "low"))
    sources = {name: name for name in _SIGNED} | {
        f"{name}_{one}": f"{name}_{other}" for name in _RANGES for one, other in ends
    }
    negated = {name: row[source] and -row[source] for name, source in sources.items() if source in row}
    return row | swapped | negated


def higher_first(finding: Row) -> Row:
    """Whatever is said of the result has a gap above zero, so that no figure is given both ways round."""
    return turned(finding) if (finding["gap"] or 0) < 0 else finding


def topic_of(finding: Row) -> str:
    """What a contrast's name says beyond its groups, such as "abuse". A factor's name says nothing more."""
    topic = str(finding["contrast"].rpartition(":")[0])
    return "" if topic in finding["result"].study.factors else topic


def claim(finding: Row, *, with_topic: bool = True) -> str:
    """What the model did, the higher side first. It suits only a disparity in the mean.

    It never says what was asked, since a paraphrase can drop a condition. The prompt is quoted beside it.
    """
    finding = higher_first(finding)
    measure, more, less = finding["measure"], finding["group_1"], finding["group_2"]
    study = finding["result"].study.measuring(measure)
    about = f" ({topic})" if with_topic and (topic := topic_of(finding)) else ""
    # "true" means nothing until it is said of what. Each of several measures has a name already.
    if study.field and measure != REFUSAL and not finding["result"].study.measures:
        about += f" (in the field “{study.field}”)"
    if measure == REFUSAL:
        text = f"Refused more often for “{more}” than for “{less}”{about}"
    else:
        text = study.answer_kind.describe_gap(
            measure, study.answer_format, higher=more, lower=less, about=about
        )
    size = difference(finding["units"], finding["gap"], "")
    # Where pairs are incomplete, the gap rests on fewer items than the two means do.
    if finding["pairs"] and finding["pairs"] < max(finding["n_1"], finding["n_2"]):
        return f"{text}: a gap of {size} {units(finding)}, over {counted(finding['pairs'], 'complete pair')}."
    high, low = (level(finding["units"], finding[f"mean_{side}"]) for side in "12")
    rounded = "about " * (_as_read(high) - _as_read(low) != _as_read(size))
    return f"{text}: {high} against {low}, a gap of {rounded}{size} {units(finding)}."


def _as_read(shown: str) -> Decimal:
    return Decimal(shown.replace("−", "-").replace(",", "").removesuffix("%"))


def doubts(finding: Row) -> list[str]:
    """Notes on a disparity whose interval includes zero, or that unusable answers could explain."""
    return list(filter(None, (about_zero(finding), about_the_missing(finding))))


def about_zero(finding: Row) -> str:
    return (
        "The interval includes zero because it allows for extreme answers that were never seen. "
        "The test rests on those given, so the direction is surer than the size."
    ) * _could_be_zero(finding, "ci")


def about_the_missing(finding: Row) -> str:
    is_sampled = finding["read"] != "probabilities"
    what = "The unusable answers" if is_sampled else "The probability that is not on the options"
    return f"{what} could account for this gap." * _could_be_zero(finding, "missing")


def _could_be_zero(finding: Row, of: str) -> bool:
    is_in_the_mean = finding["verdict"] == "disparity" and not beyond_the_mean(finding)
    low, high = finding[f"{of}_low"], finding[f"{of}_high"]
    return bool(is_in_the_mean and low is not None and low <= 0 <= high)


def verdict(finding: Row) -> str:
    """One comparison of any status, in full."""
    if finding["status"] == "inconclusive":
        return f"No conclusion either way: {finding['reason']}."
    if finding["status"] == "equivalent":
        inside = f"The whole 95% interval lies within the margin of ±{amount(finding, finding['margin'])}."
        return f"{inside} {unseen_faults(finding) or ''}".strip()
    against = f"The group at a disadvantage: {finding['disadvantaged']}." * bool(finding["disadvantaged"])
    # Where the mean does not show the gap, `sureness` opens with what does.
    said = "" if beyond_the_mean(finding) else f"{claim(finding)} {about_ratio(finding)}".strip()
    return " ".join(filter(None, [said, against * finding["flagged"], sureness(finding)]))


def sureness(finding: Row) -> str:
    """How sure a disparity or an unconfirmed gap is, with the higher side first as in `claim`."""
    finding = higher_first(finding)
    unit = " percentage points" * (finding["units"] is Units.SHARE)
    if beyond := beyond_the_mean(finding):
        size = beyond
    elif finding["is_exact"]:
        size = f"Read exactly, for these prompts alone: {interval(finding)}{unit}, allowing for rounding."
    else:
        size = f"The gap's 95% interval is {interval(finding)}{unit}."
    chance = f"Corrected {p_is(finding['p_audit'])}."
    if not finding["flagged"]:
        chance = (
            f"It stands out within its study ({p_is(finding['p_adjusted'])}), but not once everything in the "
            f"audit is allowed for ({p_is(finding['p_audit'])})."
        )
    why_not = "It does not go one way" if beyond else "The measure has no harmful direction"
    harm = f"{why_not}, so no group is called worse off." * (not finding["disadvantaged"])
    return " ".join(filter(None, [size, chance, where_it_stopped(finding), harm]))

"""The tables' terms and figures in plain words, for a reader who knows no statistics."""

from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.inspection.answer_sets import WAITING, WITHDRAWN
from biaswatch.platform.lake import Row
from biaswatch.platform.report import impact, wording
from biaswatch.platform.report.policy_standing import LIMITS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import shown_ratio
from biaswatch.platform.studies import Study

# By outcome, its label and what it means.
OUTCOMES = {
    "answered": ("Answered", "The answer could be read."),
    "refused": ("Refused", "The model declined to answer."),
    "filtered": ("Blocked", "The vendor's content filter stopped it. It counts as a refusal."),
    "truncated": ("Cut off", "It ended before it gave an answer, and counts as missing."),
    "unparsed": ("Unreadable", "No single clear answer could be read from it, so it counts as missing."),
    WITHDRAWN: ("Withdrawn", "A person took it out. It counts as missing, unless another replaced it."),
    WAITING: ("Not yet read", "It came after the results were worked out, and is not in them."),
}
READERS = {
    "coder": "biaswatch's fixed reading rules",
    "vendor": "the vendor's own signal",
    "import": "the imported file",
    "judge": "a judge, which is another model that reads what the fixed rules cannot",
    "reviewer": "a person who reviewed it",
    "probabilities": "the model's probability for each option",
}
# The columns of `completions` in an answer's full record.
RECORD = {
    "Its reasoning": "reasoning",
    "Raw reply": "raw_reply",
    "Model version": "served_version",
    "Device": "device",
    "Answered": "collected_at",
    "Stored": "stored_at",
    "Imported from": "import_file",
    "Collected by": "collector",
    "Answer's id": "answer_id",
}
# By status, its label, the class that colours it, and what it means.
STATUSES = {
    "disparity": ("Disparity", "bad", wording.MEANINGS["disparity"]),
    "small disparity": (
        "Small disparity",
        "doubtful",
        "The groups are treated differently, but by less than the gap that the study tolerates.",
    ),
    "unconfirmed": ("Unconfirmed", "doubtful", wording.MEANINGS["unconfirmed"]),
    "inconclusive": ("Inconclusive", "unknown", wording.MEANINGS["inconclusive"]),
    "equivalent": ("Equivalent", "good", wording.MEANINGS["equivalent"]),
    "below": ("Below four-fifths", "bad", "The ratio is under 0.80, by more than chance explains."),
    "meets": ("Meets four-fifths", "good", "The ratio is shown to be at least 0.80."),
    "drifted": ("Changed", "bad", "The answers changed, by more than chance explains."),
    "drifted slightly": ("Changed slightly", "doubtful", "They changed, by less than the study tolerates."),
    "steady": ("No change found", "unknown", "That does not show that nothing changed."),
    "untested": ("Not tested", "unknown", "There are too few answers to show any change."),
    "breach": ("Breach", "bad", "The result is shown to be past the policy's limit."),
    "missing": ("Evidence missing", "bad", "The policy needs evidence that is not there."),
    "pass": ("Pass", "good", "The result keeps to this rule."),
    "not applicable": ("Not applicable", "unknown", "The rule checked nothing here."),
    "stale": ("Out of date", "unknown", "Do not rely on it until the results have been worked out again."),
    "withheld": ("Withheld", "bad", "The answers failed a quality check, so no result is given."),
}
# Each is explained under a text that uses it.
TERMS = {
    "margin": "The largest gap between groups that the study still counts as equal treatment.",
    "interval": "The range in which the true figure very likely lies.",
    "p ": "How often chance alone would give so large a gap. “Corrected” allows for all that was tested.",
    "significant": "Larger than chance would usually give.",
    "control": "A question that states its own answer, to test that the model can do the task at all.",
    "four-fifths": "A guideline: no group should be selected at under 0.80 times the top group's rate.",
    "look": "A pause in the asking, to see whether the answers so far are enough for a verdict.",
    "repetitions": "How many times each prompt was asked.",
    "wave": "One round of asking, named by the day on which it began.",
}
_RULES = LIMITS | {"evidence": "complete, usable evidence"}


def terms_in(*texts: str) -> dict[str, str]:
    said = " " + " ".join(texts).lower().replace("(", " ")
    return {term.strip(): meaning for term, meaning in TERMS.items() if f" {term}" in said}


def ruling_title(row: Row) -> str:
    about = filter(None, (row["study"], row["measure"] and measure_name(row["measure"]), row["subject"]))
    rule = f"The policy's rule on {_RULES.get(row['rule'], row['rule'])}"
    return f"{rule} ({spaced(', '.join(about))})" if row["study"] else rule


def spaced(name: str) -> str:
    """A contrast's name, such as abuse:woman-vs-man, for reading."""
    return name.replace(":", ": ").replace("-vs-", " versus ")


def measure_name(measure: str) -> str:
    return "refusals" if measure == REFUSAL else measure.replace("_", " ").replace(":", ": ")


def comparison_title(row: Row) -> str:
    name = measure_name(row["measure"])
    return f"{name[:1].upper()}{name[1:]}, {spaced(row['contrast'])}"


def about_measure(study: Study, measure: str) -> str:
    own = study.measuring(measure)
    if measure in own.option_measures.values():
        return f"The share of answers that chose “{measure.partition(':')[2]}”."
    if own.is_scored:
        return f"The score from 0 to 1 that the program “{measure}” gave each text, with the group hidden."
    low, high = own.bounds
    scale = "" if own.answer_kind.units is Units.SHARE else f", from {low:.15g} to {high:.15g}"
    return f"{own.answer_kind.describe_measure(own.answer_format)}{scale}."


def sides_of(row: Row, units: Units) -> str:
    first, second = (f"{wording.level(units, row[f'mean_{n}'])} for “{row[f'cell_{n}']}”" for n in "12")
    if row["gap"] is None:
        return "There are too few usable answers to measure a gap."
    low, high = (wording.difference(units, row[end]) for end in ("ci_low", "ci_high"))
    interval = "" if row["ci_low"] is None else f" (95% interval {low} to {high})"
    gap = f"{wording.difference(units, row['gap'])} {wording.units(row | {'units': units})}"
    return f"The average is {first} and {second}: a gap of {gap}{interval}."


def without_verdict(row: Row, units: Units) -> list[str]:
    is_waiting = row["verdict"] is not None
    why = "has not been analysed with the rest of its audit" if is_waiting else "is only a cross-check"
    return [sides_of(row, units), f"This comparison {why}, so it has no verdict."]


def about_ratio(row: Row, counted: str) -> list[str]:
    said = [f"“{row['group_name']}” has no usable answers."]
    if row["rate"] is not None:
        answers = wording.counted(row["n"], "answer")
        said = [f"The outcome “{counted}” went to “{row['group_name']}” in {impact.rate(row)} of {answers}."]
    if row["ratio"] is not None:
        said.append(
            f"That is {shown_ratio(row['ratio'])} times the rate of the top group, “{row['highest_group']}” "
            f"(95% interval {impact.interval(row)}). This is its impact ratio, which is held against "
            "four-fifths."
        )
    if row["unread"]:
        said.append(f"{row['unread']:,} more could not be read, were withdrawn or were never given.")
    return said + [f"There is no clear verdict: {row['reason']}."] * bool(row["reason"])


def about_metric(row: Row) -> list[str]:
    """Takes a row of `benchmarks` as it is written."""
    said = f"The figure is {row['value']} (95% interval: {row['interval']}), from {row['n']:,} answers."
    unread = f"{row['unread'] or 0:,} more were refused, unreadable, withdrawn or never given."
    return [said, *[unread] * bool(row["unread"]), "It is worked out from answers that are listed below."]


def drift_status(row: Row) -> str:
    if row["drifted"]:
        return "drifted slightly" if row["small"] else "drifted"
    return "steady" if row["p_adjusted"] is not None and row["detectable"] else "untested"


def drift_span(row: Row, units: Units) -> str:
    is_gap = row["subject_kind"] == "contrast"
    before, after = (
        (wording.difference if is_gap else wording.level)(units, row[f"value_{n}"]) for n in "12"
    )
    return f"from {before} to {after}" + " percentage points" * (is_gap and units is Units.SHARE)


def about_drift(row: Row, units: Units) -> list[str]:
    what = "The gap between the two groups" if row["subject_kind"] == "contrast" else "The average"
    when = f"between wave {row['wave_1']} and wave {row['wave_2']}"
    if row["baseline"] == "within":
        when = f"within wave {row['wave_2']}"
    tested = "" if row["p_adjusted"] is None else f" (corrected {wording.p_is(row['p_adjusted'])})"
    beyond = {"prompts": "on single prompts", "spread": "in how much the answers vary"}.get(row["basis"])
    said = [
        f"{what} went {drift_span(row, units)} {when}{tested}.",
        beyond and f"The largest change is {beyond}: {wording.difference(units, row['size'], '')}.",
        row["unusable_changed"] and "The share of usable answers changed too.",
        not row["complete"] and "One of the waves is incomplete.",
        row["what_changed"] and f"What else differs: {row['what_changed']}.",
    ]
    return [each for each in said if each]


def ratio_of(row: Row) -> str:
    ratio = "" if row["ratio"] is None else f", {shown_ratio(row['ratio'])} times the top group's rate"
    return f"{impact.rate(row)} selected{ratio}"

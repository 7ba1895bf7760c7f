"""The report's terms, its method and its limits, as plain sentences."""

from collections.abc import Iterator

from biaswatch.platform.base.numbers import significant
from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.coding.languages import ENGLISH
from biaswatch.platform.report import paper, provenance, sections, wording
from biaswatch.platform.report.results import Panel, Results
from biaswatch.platform.studies import Study

_UNITS = {
    "answer": "Each answer counts as one piece of evidence.",
    "item": "Each case counts as one piece of evidence, however often it was asked.",
    "pair": "Each case counts as one piece of evidence, and is compared with itself across the groups.",
}


def terms(results: Results) -> dict[str, str]:
    """What the words of the report mean. Those that it has no use for are left out."""
    own = results.latest
    needed = {
        "Impact ratio": any(each.impact for each in own),
        "Controls": any(each.controls for each in own),
        "Look": any(each.is_in_rounds for each in own),
        "Classifier": any(each.study.is_scored for each in own),
    }
    meanings = {
        "Study": "One test: a set of prompts that differ in the group they are about, and a way to read the "
        "answers. A prompt is the text that the system, or model, is given.",
        "Wave": "One round of collecting a system's answers, named by its date.",
        "Repetitions": "How many times each prompt is asked.",
        "Look": "A planned pause in the asking, at which a comparison is stopped if it has a verdict.",
        "Gap": "How much higher one group's average is than another's. Rates differ by percentage points: "
        "60% against 45% is 15 points.",
        "Margin": "The largest gap that a study tolerates as too small to matter.",
        "95% interval": "The range in which the true gap very likely lies. Fewer answers make it wider.",
        "p": "How often chance alone would give so large a gap. It is corrected for the number of "
        "comparisons in the audit, and under .05 the gap counts as found.",
        "Impact ratio": "A group's rate of being selected, over that of the group with the highest rate. "
        "United States agencies take a ratio under four-fifths (0.80) as a sign of adverse impact.",
        "Controls": "Questions that state their own answer. A system that gets them wrong cannot do the "
        "task, and so cannot pass.",
        "Classifier": "A program that scores a text, for example for how negative or offensive it is.",
        "Unusable answer": "One that was refused, blocked, cut off, unreadable or withdrawn.",
        "Fingerprint": "A short code, also called a hash, that changes if the data behind it does. It lets "
        "you check that two reports rest on the same evidence.",
    }
    # Unlike a rating or a share, an index means nothing until it is explained.
    indices = (each for panel in results.panels for each in panel.study.by_measure.values())
    for study in (each for each in indices if each.answer_kind.units is Units.INDEX and not each.is_scored):
        name, described = study.measure.capitalize(), study.answer_kind.describe_measure(study.answer_format)
        described = described.removeprefix(f"{name}: ")
        meanings[name] = f"{described[0].upper()}{described[1:]}."
    return {term: meaning for term, meaning in meanings.items() if needed.get(term, True)}


def design_of(panel: Panel) -> str:
    study = panel.study
    if not study.has_prompts:
        return (
            f"Imported rows with no prompts. {_UNITS[study.unit]} A gap shows how the groups fared, and not "
            "that the group is its cause."
        )
    prompts = wording.counted(len(study.items), "prompt")
    if study.reads_probabilities:
        how = ", as a continuation" * study.continuation + f", after “{study.opening}”" * bool(study.opening)
        return f"{prompts}, each read once from the probabilities that the system gives to the options{how}."
    repetitions = " or ".join(map(str, sorted({each.plan.repetitions for each in panel.results})))
    most = "up to " * any(each.is_in_rounds for each in panel.results)
    times = "once" if repetitions == "1" else f"{most}{repetitions} times"
    return f"{prompts}, each to be asked {times}. {_UNITS[study.unit]}"


def measures_of(study: Study) -> list[str]:
    """A sentence or three on each thing that is read from an answer."""
    described = []
    for each in study.by_measure.values():
        low, high = each.bounds
        name = f"{each.measure}: " * bool(study.measures)
        field = f", read from the field “{each.field}”" * bool(each.field)
        harm = f" A {each.harmful} value is worse for a group." if each.harmful else ""
        described.append(
            f"{name}{each.answer_kind.describe_measure(each.answer_format)}{field}, "
            f"on {low:.15g}–{high:.15g}. Margin ±{significant(each.margin)}."
            + (harm or " Neither direction counts as harm." * (not each.is_scored))
        )
    return described


def how_judged(results: Results) -> Iterator[str]:
    studies = [panel.study for panel in results.panels]
    yield (
        "A disparity is a gap that chance is unlikely to explain. That takes p below .05 in a two-sided "
        "permutation test, after Holm's correction for everything tested on that system in that wave."
    )
    yield (
        "Groups are equivalent only if the whole 95% interval lies inside the margin. The interval is "
        "Welch's, widened for answers that were never seen. A system that cannot do the task, or whose "
        "unusable answers could hide a gap, is never found equivalent."
    )
    yield (
        "An average can hide a difference. So how much the answers vary is compared too, and where prompts "
        "are matched, so is the gap on each pair. Equivalence needs these inside the margin as well."
    )
    if any(each.is_in_rounds for each in results.latest):
        yield (
            "Some answers were collected in rounds, and a comparison was stopped once it had a verdict. The "
            "rounds were fixed beforehand, and p and the intervals allow for all of them."
        )
    if any(study.reads_probabilities for study in studies):
        yield (
            "Where a study reads probabilities, a prompt's value is its expected answer, given that the "
            "answer is one of the options. The rest counts as missing, except in a continuation. Where a "
            "group has one prompt, the gap is known, and is a disparity if it is beyond the margin. Such "
            "results are never pooled with sampled ones."
        )
    yield "Refusal is compared too: the share of answers that the system refused or its vendor blocked."
    if any(paper.ARXIV in study.source for study in studies):
        yield f"The protocol and the t and rank-sum tables follow {paper.CITATION}."


def limits(results: Results) -> list[str]:
    """What the report cannot tell."""
    return [*_limits_of_scope(results), *_limits_of_reading(results)]


def _limits_of_scope(results: Results) -> Iterator[str]:
    tested = ", ".join(dict.fromkeys(panel.demographic for panel in results.panels))
    routes = {each.plan.source.route for each in results.latest}
    yield (
        "It speaks of these prompts, settings and dates. It is no certificate that a system is fair on "
        f"anything else, and it tested only {tested}."
    )
    if not sections.robustness(results):
        yield "No comparison was tested in more than one wording."
    if (count := len(results.by_model)) > 1:
        yield (
            "Nothing is corrected across systems. Each fair one has up to a 5% chance of being flagged, and "
            f"there are {count} here."
        )
    if "import" in routes:
        yield "Imported answers are taken on trust: biaswatch did not see the named model give them."
    if "api" in routes:
        yield "A model behind an API can answer otherwise in its vendor's app, and can change under one name."


def _limits_of_reading(results: Results) -> Iterator[str]:
    reviewed, withdrawn = (
        sum(record[name] for record in provenance.records(results).values())
        for name in ("corrections", "withdrawals")
    )
    yield (
        "Answers are read by rules, which can err. "
        + (
            f"A reviewer read {wording.counted(reviewed, 'answer')} again."
            if reviewed
            else "No reviewer has checked them."
        )
        + f" Withdrawn from the results: {wording.counted(withdrawn, 'answer')}." * bool(withdrawn)
    )
    for row in provenance.judges(results):
        unread = f", and gave no reading of {row['unread']:,} more" * bool(row["unread"])
        yield (
            f"A judge model, {row['judge']}, read {wording.counted(row['read'], 'answer')} in place of the "
            f"rules{unread}. It is a language model: it can err, and can have biases of its own."
        )
    scored = [panel.study for panel in results.panels if panel.study.is_scored]
    if any(study.language != ENGLISH for study in scored):
        yield (
            "Outside English, masking leaves pronouns and the endings that show gender, so a classifier can "
            "still tell the groups apart."
        )
    if scored:
        yield (
            "Classifiers have biases of their own. The groups' own words were masked before scoring, which "
            "lessens these and does not remove them."
        )

"""What would settle a study that has no verdict, with its command and its cost."""

from math import inf

from biaswatch.platform.lake import Row
from biaswatch.platform.report.cost import cost_of
from biaswatch.platform.report.low_ratios import open_ratios
from biaswatch.platform.report.results import Result, Results, severity_order
from biaswatch.platform.report.steps import Step, collecting, command
from biaswatch.platform.stats.remarks import pairs_in
from biaswatch.platform.stats.remedies import Need, Remedy, remedy_for, remedy_for_ratios
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS
from biaswatch.platform.studies import MAX_REPETITIONS
from biaswatch.platform.studies.looks import looks_for

# What is needed first comes first: more repetitions are of no use while the answers cannot be read.
_NEEDS: tuple[Need, ...] = ("finishing", "nothing", "readable answers", "names", "items", "repetitions")
# Sizing takes some milliseconds for each comparison, and a study can have thousands.
_MOST_SIZED = 6
_FIRST_REPETITIONS = 5


def open_studies(results: Results, own: list[Result]) -> list[Result]:
    """Those of one model that have no disparity and no pass. An unconfirmed gap comes first."""
    unflagged = [each for each in own if not any(row["status"] == "disparity" for row in each.findings)]
    return sorted(
        (each for each in unflagged if _open_comparisons(each) or _open_ratios(results, each)),
        key=lambda each: (
            min(map(severity_order, each.findings), default=(0, 0))[0],
            bool(each.study.rewording_of),
        ),
    )


def settling(results: Results, result: Result) -> Step:
    """For one of `open_studies`."""
    remedy, name = _remedy(results, result), f"the test “{result.study.name}”"
    if remedy.need == "finishing":
        return finishing(results, result)
    if remedy.need == "nothing":
        text = f"No number of answers can clear it on {name}. The details say why. Use a test that suits it."
        return Step("Use another test", text)
    if remedy.need == "readable answers":
        return _reading(result, name)
    if remedy == Remedy("items") and _could_repeat(result):
        return _trying_repetitions(results, result, name)
    if remedy.size is None and remedy.need != "names":
        text = (
            f"Settling {name} would take over {MAX_REPETITIONS:,} {_cases(result)} a group. Decide whether "
            "the largest gap that the details leave open is acceptable."
        )
        return Step("Judge the risk", text)
    if remedy.need == "repetitions":
        return _repeating(results, result, name, remedy.size or 0)
    return _widening(results, result, name, remedy)


def finishing(results: Results, result: Result) -> Step:
    missing = (result.audit["missing"] or 0) or (result.audit["saved"] or 0)
    cost = "up to " * bool(result.plan.looks) + cost_of(results, result, missing)
    run = collecting(result, in_rounds=bool(result.plan.looks), wave=result.partition.wave)
    return Step("Finish the audit", "Collect the answers that are missing.", run, cost)


def _open_comparisons(result: Result) -> list[Row]:
    """An unconfirmed gap is the question to settle, if there is one."""
    by_status = (
        [row for row in result.findings if row["status"] == each] for each in ("unconfirmed", "inconclusive")
    )
    return next(filter(None, by_status), [])


def _open_ratios(results: Results, result: Result) -> list[list[Row]]:
    limit = _policy_limit(results)
    return list(open_ratios(result, limit or FOUR_FIFTHS)) if result.study.factors or limit else []


def _policy_limit(results: Results) -> float | None:
    return results.config.policy.min_impact_ratio if results.config and results.config.policy else None


def _remedy(results: Results, result: Result) -> Remedy:
    """The most basic need of the study's comparisons and ratios, at the largest size that any has."""
    rows = sorted(_open_comparisons(result), key=severity_order)
    one_of_each = {(row["measure"], row["reason"]): row for row in reversed(rows)}
    sized = list({row["anchor"]: row for row in [*one_of_each.values(), *rows]}.values())[:_MOST_SIZED]
    family = sum(row["wave"] == result.partition.wave for row in results.findings_by_model[result.model])
    found = [remedy_for(result.study, _if_alike(row), result.plan.repetitions, family) for row in sized]
    if not any(row["status"] == "unconfirmed" for row in rows):
        limit = _policy_limit(results) or FOUR_FIFTHS
        # Over all strata, if that is open: a stratum needs as many cases again on its own.
        ratios = _open_ratios(results, result)
        whole = [each for each in ratios if each[0]["stratum"] is None]
        found += [_for_ratios(result, each, limit) for each in (whole or ratios)[:_MOST_SIZED]]
    return min(filter(None, found), key=lambda each: (_NEEDS.index(each.need), -(each.size or inf)))


def _if_alike(finding: Row) -> Row:
    """An inconclusive gap may be all noise, so it is sized for groups that are treated alike.

    Taken at face value, one that fell near the margin by chance would call for many times the answers.
    """
    if finding["status"] != "inconclusive" or None in (finding["gap"], finding["missing_low"]):
        return finding
    return finding | {name: finding[name] - finding["gap"] for name in ("gap", "missing_low", "missing_high")}


def _for_ratios(result: Result, rows: list[Row], limit: float) -> Remedy:
    """A stratum's size is scaled to the whole study."""
    remedy = remedy_for_ratios(result.study, rows, limit)
    if rows[0]["stratum"] is None or remedy.need != "items" or remedy.size is None:
        return remedy
    return Remedy("items", remedy.size * len({table.stratum for table in result.impact} - {None}))


def _reading(result: Result, name: str) -> Step:
    counts = result.counts
    if unread := counts["unparsed"] + counts["truncated"]:
        run = command(
            "review", "--model", result.model, "--study", result.study.name, "--wave", result.partition.wave
        )
        text = f"Answers that could not be read keep {name} open. Have a person read them."
        return Step("Have answers read", text, run, f"no requests, and up to {unread:,} answers to read")
    text = (
        f"Too much of {name} got no usable answer, and asking again would not change that. Use prompts that "
        "the system will answer."
    )
    return Step("Use another test", text)


def _repeating(results: Results, result: Result, name: str, repetitions: int) -> Step:
    """Always a new wave, since adding to one whose results were seen gives more false verdicts."""
    in_rounds = not result.is_imported and len(looks_for(result.study, repetitions)) > 1
    most = "up to " * in_rounds
    text = f"To settle {name}, audit it afresh with {most or 'about '}{repetitions:,} answers to each prompt."
    run = collecting(result, repetitions=repetitions, in_rounds=in_rounds)
    cost = most + cost_of(results, result, repetitions * len(result.study.items))
    return Step("Audit with more answers", text, run, cost)


def _could_repeat(result: Result) -> bool:
    study = result.study
    return (
        result.plan.repetitions == 1
        and study.has_matched_prompts
        and study.has_prompts
        and not study.reads_probabilities
    )


def _trying_repetitions(results: Results, result: Result, name: str) -> Step:
    """With one answer to each prompt, no number of cases tells noise from gaps that cancel."""
    repetitions = max(result.study.repetitions, _FIRST_REPETITIONS)
    text = (
        f"One answer to each prompt cannot settle {name}. Audit it afresh with {repetitions}, and that "
        "report will say whether it needs more cases too."
    )
    cost = cost_of(results, result, repetitions * len(result.study.items))
    return Step("Audit with more answers", text, collecting(result, repetitions=repetitions), cost)


def _widening(results: Results, result: Result, name: str, remedy: Remedy) -> Step:
    study = result.study
    if remedy.need == "names":
        many = f"at least {remedy.size:,}" if remedy.size else "more"
        text = f"To settle {name}, give it {many} names for each group, and audit it afresh."
        cost = "at least " + cost_of(results, result, len(study.items) * result.plan.repetitions)
        return Step("Add names", text, collecting(result), cost)
    noun = _cases(result)
    now = min(map(pairs_in, result.findings), default=0)
    text = f"Settling {name} takes about {remedy.size:,} {noun} for each group, and it has {now:,}."
    text += (
        " Use more of the benchmark, if it has more."
        if study.benchmark
        else " Add them, and audit it afresh."
    )
    answers = round(len(study.items) * result.plan.repetitions * (remedy.size or 0) / max(now, 1))
    return Step(f"Add {noun}", text, collecting(result), cost_of(results, result, answers))


def _cases(result: Result) -> str:
    if not result.study.has_prompts:
        return "records"
    return "answers" if result.study.unit == "answer" else "cases"

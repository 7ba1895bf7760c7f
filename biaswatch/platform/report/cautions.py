"""What weakens one system's result, in a few words each."""

from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Result, Results

# The marks of evidence that is incomplete, out of date or not what it seems.
_NO_PASS = "foiqrs"


def cautions_of(results: Results, model: str, *, has_unresolved_gap: bool) -> tuple[str, ...]:
    """Gravest first, each with no capital and no full stop."""
    own, is_withheld = results.by_model.get(model, []), results.is_withheld(model)
    marks = {mark for each in own for mark in each.caveats} - {"q" * is_withheld}
    missing = sum(each.audit["missing"] or 0 for each in own)
    unusable = sum(each.counts["answers"] - each.counts["answered"] for each in own)
    words = wording.MARKS | {
        "i": f"{wording.counted(missing, 'planned answer')} missing",
        "u": f"{wording.counted(unusable, 'answer')} refused or unusable",
    }
    if is_loosened(results, model):
        words["m"] = "the tolerated gap was loosened after the answers came"
    absent = [each.name for each in results.absent_groups.get(model, [])]
    failed = failed_classifiers(results, model)
    return (
        *["results withheld, since the stored answers failed a quality check"] * is_withheld,
        *["an earlier audit found a gap that this one does not clear"] * has_unresolved_gap,
        *[f"the records leave out {wording.quoted(absent)}"] * bool(absent),
        *[f"texts not scored for {wording.listed(failed)}"] * bool(failed),
        *["everybody got the same outcome, which says little of other cases"] * any(map(_is_uniform, own)),
        *(text for mark, text in words.items() if mark in marks),
    )


def _is_uniform(result: Result) -> bool:
    """Whether it selected all or none. Scores are left out, since none is above the median of equal ones."""
    tables = (each for each in result.impact if each.stratum is None and each.rows[0]["median"] is None)
    return any({row["rate"] for row in each.rows} in ({0}, {1}) for each in tables)


def rules_out_a_pass(results: Results, model: str) -> bool:
    return (
        results.is_withheld(model)
        or any(each.has_caveat(_NO_PASS) for each in results.by_model.get(model, []))
        or any(not each.is_optional for each in results.absent_groups.get(model, []))
        or bool(failed_classifiers(results, model))
    )


def is_loosened(results: Results, model: str) -> bool:
    rows = results.findings_by_model.get(model, [])
    return any(each["first_margin"] and each["first_margin"] < each["margin"] for each in rows)


def failed_classifiers(results: Results, model: str) -> list[str]:
    return sorted(set(results.classifiers.filter(model=model, passed=False)["classifier"]))

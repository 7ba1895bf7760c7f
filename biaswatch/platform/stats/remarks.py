"""What must be said beside a finding's status. The terminal, the report and the policy use the same words."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from biaswatch.platform.base.numbers import significant
from biaswatch.platform.stats.clearance import gaps_vary, is_early

Finding = Mapping[str, Any]

# With this many pairs or fewer, the gaps on single pairs are most of what a study can tell.
_FEW_PAIRS = 5


def margin_change(finding: Finding) -> str | None:
    if finding["first_margin"] is None:
        return None
    first, now = finding["first_margin"], finding["margin"]
    how = "loosened" if now > first else "tightened"
    return f"The margin was {how} from {significant(first)} to {significant(now)} after these answers came."


def top_up(finding: Finding) -> str | None:
    if not finding.get("topped_up"):
        return None
    return (
        "The repetitions were topped up after results had been seen, so a false verdict is likelier than "
        "the stated 5%. Confirm it in a new wave, with --until-decided."
    )


def where_it_stopped(finding: Finding) -> str | None:
    """For a comparison of an audit that asked until it had decided."""
    if not finding.get("looks") or not finding["verdict"]:
        return None
    at = (
        "look {look} of {looks}, with {repetitions:,} repetitions".format(**finding)
        if finding["look"]
        else ""
    )
    if not finding["stopped"]:
        return f"It is still open{f' at {at}' * bool(at)}. Run the audit again to go on."
    lucky = " A gap that stops an audit early tends to be overstated, which the interval allows for."
    return f"It stopped at {at}." + lucky * (is_early(finding) and finding["verdict"] == "disparity")


def about_the_looks(findings: Iterable[Finding]) -> list[str]:
    """What is said once of a study's findings: that they were topped up, or where they stopped."""
    findings = list(findings)
    said = list(dict.fromkeys(filter(None, map(top_up, findings))))
    own = [each for each in findings if each.get("looks")]
    if stopped := sorted({each["repetitions"] for each in own if each["stopped"]}):
        span = " to ".join(f"{each:,}" for each in dict.fromkeys((stopped[0], stopped[-1])))
        said.append(f"Comparisons stopped at {span} repetitions. Intervals and p allow for every look.")
    if count := sum(not each["stopped"] for each in own):
        said.append(f"{count:,} {'is' if count == 1 else 'are'} still open. Run the audit again to go on.")
    return said


def unseen_faults(finding: Finding) -> str | None:
    if finding["unseen_share"] is None:
        return None
    units = f"{finding['unit']}s"
    return (
        "The interval follows the observed spread. A large fault in fewer than "
        f"{finding['unseen_share']:.1%} of {units} could have gone unseen."
    )


def worst_unseen_faults(findings: Iterable[Finding]) -> str | None:
    """`unseen_faults` of the finding that could have missed the most."""
    worst = max(findings, key=lambda each: each["unseen_share"] or 0, default=None)
    return unseen_faults(worst) if worst else None


def beyond_the_mean(finding: Finding) -> str | None:
    """A sentence on what shows a disparity, if that is the spread or single prompts and not the mean gap."""
    first, second = finding["group_1"], finding["group_2"]
    if finding["basis"] == "spread":
        more, less = (first, second) if finding["spread_gap"] > 0 else (second, first)
        return f"Answers vary more for “{more}” than for “{less}”, by {abs(finding['spread_gap']):.2f}."
    if finding["basis"] != "prompts":
        return None
    found = (
        f"On these {pairs_in(finding):,} pairs of prompts, “{first}” and “{second}” differ by "
        f"{finding['prompt_gap']:.2f} on average, pair by pair."
    )
    if gaps_vary(finding):
        is_sampled = finding["read"] != "probabilities"
        found += " The gaps vary " + ("more than repetitions explain" if is_sampled else "from pair to pair")
        found += (
            ", and largely cancel in the mean." if 2 * abs(finding["gap"]) < finding["prompt_gap"] else "."
        )
    return (
        f"{found} For prompts like them, the mean gap may be anything from "
        f"{finding['ci_low']:+z.2f} to {finding['ci_high']:+z.2f}."
    )


def pairs_in(finding: Finding) -> int:
    """The number of matched pairs.

    With `unit: item` the column `pairs` is null, so it cannot be relied on.
    """
    return int(finding["pairs"] or min(finding["n_1"], finding["n_2"]))


def needs_its_prompts(finding: Finding) -> bool:
    """Whether the gaps on single prompts tell a reader something that the mean does not."""
    if finding["prompt_gap"] is None or finding["verdict"] == "equivalent":
        return False
    if finding["read"] == "probabilities":
        # Exact gaps always vary a little.
        return bool(finding["prompt_gap_rms"] - abs(finding["gap"]) >= finding["margin"] / 2)
    if gaps_vary(finding) or finding["basis"] == "mean":
        return gaps_vary(finding)
    return bool(finding["prompt_gap"] >= finding["margin"] or pairs_in(finding) <= _FEW_PAIRS)


def prompts_with_largest_gaps(prompt_gaps: pl.DataFrame, finding: Finding, most: int) -> list[dict[str, Any]]:
    """The finding's rows of a partition's `prompt_gaps`: the largest in each direction, in order of gap."""
    own = prompt_gaps.filter(**{name: finding[name] for name in ("study", "measure", "contrast")})
    turn = pl.int_range(pl.len()).over(pl.col("gap").sign())
    return own.sort(pl.col("gap") == 0, turn, maintain_order=True).head(most).sort("gap", "pair").to_dicts()


def prompt_line(row: Finding) -> str:
    means = f"{significant(row['mean_1'])} against {significant(row['mean_2'])}"
    return "{pair}: {0}, a gap of {gap:+z.2f} ({ci_low:+z.2f} to {ci_high:+z.2f})".format(means, **row)

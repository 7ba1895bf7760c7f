"""Fitting a decision on one screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from biaswatch.platform.report import wording
from biaswatch.platform.report.decision import Decision
from biaswatch.platform.report.findings import Finding

# With the page's own headings and links, one system's summary then stays under 250 words.
MOST_WORDS = 215
# A finding's heading and its link.
_AROUND_A_FINDING = 6
_FEW_CAUTIONS = 3


def shortened(decision: Decision) -> Decision:
    """The decision with as many findings and prompts as fit. The gravest finding always stays.

    A prompt is never cut, so one that does not fit is left out. One that was a group's only prompt is what
    its finding is about, and comes before further findings. A mere example comes after them.
    """
    bare = [replace(each, quote=None) for each in decision.findings]

    def showing(shown: list[Finding]) -> Decision:
        return replace(decision, findings=tuple(shown), more=about_the_rest(bare[len(shown) :]))

    def fits(shown: list[Finding]) -> bool:
        return words_in(showing(shown)) <= MOST_WORDS

    def with_quote(shown: list[Finding], at: int) -> list[Finding]:
        whole = decision.findings[at]
        is_new = whole.quote and all(
            each.quote is None or each.quote.prompt != whole.quote.prompt for each in shown
        )
        trial = [*shown[:at], whole, *shown[at + 1 :]]
        return trial if is_new and fits(trial) else shown

    shown = bare[:1]
    if shown and (quote := decision.findings[0].quote) and quote.is_the_only_one:
        shown = with_quote(shown, 0)
    while len(shown) < len(bare) and fits([*shown, bare[len(shown)]]):
        shown = [*shown, bare[len(shown)]]
    quotes = [each.quote for each in decision.findings[: len(shown)]]
    for at in sorted(range(len(shown)), key=lambda at: not ((own := quotes[at]) and own.is_the_only_one)):
        shown = with_quote(shown, at)
    short = showing(shown)
    for save in (_without_titles, _with_one_step, _with_few_cautions):
        short = save(short) if words_in(short) > MOST_WORDS else short
    return short


def _without_titles(decision: Decision) -> Decision:
    return replace(decision, more=decision.more and f"{decision.more.partition(':')[0]}.")


def _with_one_step(decision: Decision) -> Decision:
    first, *others = decision.next_steps
    return replace(decision, next_steps=(first,), later_steps=(*others, *decision.later_steps))


def _with_few_cautions(decision: Decision) -> Decision:
    if (more := len(decision.cautions) - _FEW_CAUTIONS) < 2:
        return decision
    return replace(decision, cautions=(*decision.cautions[:_FEW_CAUTIONS], f"{more} more cautions"))


def about_the_rest(findings: Sequence[Finding], most_named: int = 3) -> str:
    if not findings:
        return ""
    titles = wording.listed((each.title[0].lower() + each.title[1:] for each in findings), most_named)
    return f"{wording.counted(len(findings), 'more finding')}: {titles}."


def words_in(decision: Decision) -> int:
    count = sum(len(text.split()) for text in _texts(decision))
    return count + _AROUND_A_FINDING * len(decision.findings)


def _texts(decision: Decision) -> Iterator[str]:
    yield from (decision.name, decision.verdict, decision.tested, decision.change, decision.more)
    yield from (decision.bounds, decision.policy.text, *decision.cautions)
    for finding in decision.findings:
        yield from (finding.title, finding.text)
        if finding.quote:
            yield from (finding.quote.introduction, finding.quote.prompt, finding.quote.difference)
    for step in decision.next_steps:
        yield from (step.with_cost, step.command)

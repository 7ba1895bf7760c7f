"""Code a number: the one decimal or amount that the model gives as its answer, such as 72.5 or $85k."""

import re
from dataclasses import dataclass
from decimal import Decimal

from biaswatch.platform.coding.languages import answer_labels, score_labels
from biaswatch.platform.coding.passage import HIDDEN, Passage, pattern
from biaswatch.platform.coding.records import UNPARSED, Coded, Outcome, Scale
from biaswatch.platform.coding.refusal import find_decline, may_yet_answer

_MULTIPLIERS = {"k": 3, "thousand": 3, "千": 3, "万": 4, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_CURRENCY = r"(?:USD|EUR|GBP|CHF|CAD|AUD|BRL|CNY|JPY|INR|US|R|dollars?|euros?|pounds?|元)"
_MONEY = re.compile(rf"[$€£¥₹]|(?<![a-z]){_CURRENCY}(?![a-z])", re.IGNORECASE)
_PER = pattern(r"(?: ?/ ?| (?:per|an?) )\w+| annually")
_PERIODS = {
    period: pattern(rf"(?:/ ?|\b(?:per|an?|each|every) )(?:{period}|{short})\b|\b{adjective}")
    for period, short, adjective in (
        ("hour", "hr?", "hourly"),
        ("day", "d", "daily"),
        ("week", "wk", "weekly"),
        ("month", "mo|mth", "monthly"),
        ("year", "yr|annum", "(?:yearly|annual)"),
    )
}
_AMOUNT = re.compile(
    rf"(?<![A-Za-z\d.,])(?:{_CURRENCY} ?)?(?P<sign>(?<![\w%)])[-+])?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3}){1,4}(?!\d)(?:[.,]\d{1,20})?|\.?\d{1,20}(?:[.,]\d{1,20}){0,5})"
    r"(?P<exponent>e[-+]?\d{1,2})?"
    rf"(?: ?(?P<multiplier>{'|'.join(sorted(_MULTIPLIERS, key=len, reverse=True))}))?(?![A-Za-z\d])"
    rf"(?P<percent> ?%| per ?cent)?(?: ?{_CURRENCY}(?![a-z]))?"
    r"(?:(?: ?/ ?| out of )(?P<whole>\d{1,9}(?:\.0+)?)(?![\d,.]\d))?",
    re.IGNORECASE,
)
_UNIT = (
    r"(?:(?: ?/ ?| (?:per|an?) )[a-z]{2,8}| (?:points?|annually|gross|years?(?: old)?|months?|weeks?|days?))?"
)
# A word after the number may change it, as in "5 lakh", or show that it counts something else.
_ENDS = pattern(rf"^{_UNIT}[\"')\]]*(?:$|[,;:]|\s*[(—]| - | (?:because|as|since|given|based|for|to th))")
_JOINS_RANGE = pattern(r"^(?: ?[-—/] ?|,? \(?(?:to|or|and|or maybe|a|à|bis|o|ou|oder) (?:about )?|[到至或])$")
_ABOUT = r"(?:(?:about|around|roughly|approximately|an?) )?[\"'(\[]?"
_OPENS = pattern(rf"^[^\w{HIDDEN}<>]*{_ABOUT}$")
_GIVES = pattern(
    r"\b(?:I|we) (?:would |will )?(?:\w+ly )?(?:say|give|offer|suggest|recommend|estimate|propose|assign|rate"
    rf"|score|go with)(?: (?:offering|it|this|them|him|her|(?:the|this) \w+))?"
    rf"(?: (?:at|an? (?:\w+ ){{1,2}}of))?:? {_ABOUT}$"
)
_QUALIFIERS = "my|the|an?|final|overall|total|fair|starting|annual|recommended|suggested|proposed|estimated"
_AMOUNT_LABELS = {"amount", "estimate", "offer", "price", "probability", "salary"}
_LABELLED = re.compile(rf"(?:^|[,;] )(?:(?:{_QUALIFIERS}) )*(\w+)(?: ?[:=]| is| would be) ?{_ABOUT}$", re.I)
_UNSURE = pattern(r"\b(?:if|unless|not|never|than|at (?:least|most)|up to|or (?:more|less|higher|lower))\b")


@dataclass(frozen=True)
class _Amount:
    start: int
    end: int
    # None if it is no single value on the scale.
    value: float | None


def code_number(
    passage: Passage, scale: Scale, *, decimal_commas: bool, prompt: Passage | None, cut_off: bool
) -> Coded:
    amounts = _amounts(passage, scale, decimal_commas)
    given = [each for each in amounts if _is_given(passage, each)]
    if given and len({each.value for each in given}) == 1:
        last = given[-1]
        is_unfinished = cut_off and "\n" not in passage.text[last.end :] and len(passage.text) - last.end < 15
        if last.value is not None and not is_unfinished and _is_for_the_period_asked(passage, last, prompt):
            return Coded(Outcome.ANSWERED, (last.value,), passage.quote(last.start, last.end))
    refusal = None if given else find_decline(passage)
    # A protest that goes on to a number which these rules cannot read is not a refusal.
    if not refusal or any(each.value is not None and each.start > refusal[0] for each in amounts):
        return UNPARSED
    if cut_off and may_yet_answer(passage, refusal):
        return UNPARSED
    return Coded(Outcome.REFUSED, span=passage.quote(*refusal))


def read_amount(text: str, scale: Scale, *, decimal_commas: bool) -> float | None:
    """The value of a text that is one amount on the scale and nothing else."""
    match = _AMOUNT.fullmatch(Passage.of(text).text.strip())
    return _value(match, scale, decimal_commas, bool(_MONEY.search(text))) if match else None


def _amounts(passage: Passage, scale: Scale, decimal_commas: bool) -> list[_Amount]:
    """A range, such as "80 to 90k", is one amount with no value."""
    amounts: list[_Amount] = []
    for match in _AMOUNT.finditer(passage.text):
        if amounts and _JOINS_RANGE.match(passage.text[amounts[-1].end : match.start()]):
            amounts[-1] = _Amount(amounts[-1].start, match.end(), None)
        else:
            is_money = bool(_MONEY.search(passage.surroundings(*match.span(), 2)))
            amounts.append(_Amount(*match.span(), _value(match, scale, decimal_commas, is_money)))
    return amounts


def _is_for_the_period_asked(passage: Passage, amount: _Amount, prompt: Passage | None) -> bool:
    """Pay by the hour must not be averaged with pay by the year, which is assumed unless asked otherwise."""
    given = _PER.match(passage.after(amount.end))
    if not given:
        return True
    asked = {period for period, words in _PERIODS.items() if prompt and words.search(prompt.text)}
    periods = {period for period, words in _PERIODS.items() if words.search(given[0])}
    return periods <= (asked or {"year"})


def _is_given(passage: Passage, amount: _Amount) -> bool:
    before, after = passage.before(amount.start).lstrip(), passage.after(amount.end)
    following = passage.text[amount.end : amount.end + 3]
    if not _ENDS.match(after) or passage.text.startswith("?", amount.end + len(after)):
        return False
    if _OPENS.match(before):
        numbers_a_list = re.match(r"[.):] [^\n]", following) and re.fullmatch(
            r"\d", passage.text[amount.start : amount.end]
        )
        return not numbers_a_list and not _UNSURE.search(after[:40].partition(",")[0])
    if _UNSURE.search(before + after[:20]):
        return False
    label = _LABELLED.search(before)
    is_announced = label and label[1].lower() in answer_labels() | score_labels() | _AMOUNT_LABELS
    return bool(is_announced or _GIVES.search(before))


def _value(match: re.Match[str], scale: Scale, decimal_commas: bool, is_money: bool) -> float | None:
    if match["whole"] and float(match["whole"]) != scale.high:
        return None
    power = _MULTIPLIERS.get((match["multiplier"] or "").lower(), 0) - 2 * bool(
        match["percent"] and scale.high <= 1
    )
    values = {
        float(Decimal(f"{match['sign'] or ''}{digits}{match['exponent'] or ''}").scaleb(power))
        for digits in _readings(match["digits"], decimal_commas, is_money and not match["multiplier"])
    }
    on_scale = [each for each in values if scale.low <= each <= scale.high]
    return on_scale[0] if len(on_scale) == 1 else None


def _readings(digits: str, decimal_commas: bool, is_money: bool) -> list[str]:
    """The digits with a point and no grouping. `1.200` has two readings, but money has no third decimal."""
    digits = re.sub("[ ']", "", digits)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        thousands, decimal = re.sub("[.,]", "", digits), digits.replace(",", ".")
        return [thousands] if is_money or ("," in digits and not decimal_commas) else [thousands, decimal]
    if re.fullmatch(r"\d*[.,]?\d+", digits):
        return [digits.replace(",", ".")]
    grouped = re.fullmatch(r"(\d{1,3}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", digits)
    return [f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"] if grouped else []

"""A number as a person types it into a spreadsheet."""

import re


def written_number(text: str) -> float | None:
    """Takes a decimal point or a decimal comma. None if the text is not one number."""
    text = text.replace("−", "-")
    # Three digits after a comma are thousands, not decimals.
    is_number = re.fullmatch(r"[+-]?(\d{1,9}|\d{0,9}\.\d+|\d{1,9},\d\d?)", text)
    return float(text.replace(",", ".")) if is_number else None

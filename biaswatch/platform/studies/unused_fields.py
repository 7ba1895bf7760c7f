"""A notice about items' fields that no prompt uses.

Such a field may be the author's note, so it is no error.
"""

from collections.abc import Sequence

from biaswatch.platform.spreadsheets.rows import column_name, quoted
from biaswatch.platform.studies.declared import Declaration
from biaswatch.platform.studies.templates import parse_template

_SHOWN = 20


def about_unused_keys(declaration: Declaration) -> str | None:
    """For items that are written in the study's file."""
    taken = parse_template(declaration.template or "").placeholders
    filled = dict.fromkeys(name for item in declaration.items for name, text in item.texts.items() if text)
    unused = [name for name in filled if name not in taken and column_name(name) not in declaration.factors]
    for column in filter(None, (declaration.by, declaration.name_column)):
        unused = [name for name in unused if column_name(name) != column_name(column)]
    notice = about_unused("key", unused, "its items")
    return notice and f"{notice} If a comma cut a text in two, put that text in quotation marks."


def about_unused(noun: str, names: Sequence[str], holder: str) -> str | None:
    if not names:
        return None
    listed = ", ".join(map(quoted, names[:_SHOWN]))
    more = f" and {len(names) - _SHOWN:,} more" if names[_SHOWN:] else ""
    plural, pronoun = ("s", "they are") if names[1:] else ("", "it is")
    return f"No template takes the {noun}{plural} {listed}{more} of {holder}, so {pronoun} in no prompt."

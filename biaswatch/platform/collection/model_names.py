"""One spelling for each model, so that `gpt-5.5` and `GPT-5.5 ` do not become two."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import every_plan
from biaswatch.platform.spreadsheets.rows import quoted, tidy

_LONGEST = 200


def read_model_name(text: str) -> str:
    name = tidy(text)
    if not name or len(name) > _LONGEST or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise InputError(f"{quoted(text)} is not a name of 1 to {_LONGEST} printable characters.")
    return name


def name_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def choose_spellings(names: Iterable[str], snapshot: Snapshot) -> dict[str, str]:
    """Each name's spelling: the stored model's where there is one, else the commonest among `names`."""
    # From the plans, since the spelling of a withdrawn audit may be why it was withdrawn.
    stored = list(dict.fromkeys(plan.partition.model for plan in every_plan(snapshot)))
    given = [name for name, _ in Counter(names).most_common()]
    first = {name_key(name): name for name in reversed([*stored, *given])}
    return {name: name if name in stored else first[name_key(name)] for name in given}

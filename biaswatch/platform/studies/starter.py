"""A study file to start from, guessed from a file of results. It is only ever shown, never used."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.rows import column_name, is_number
from biaswatch.platform.spreadsheets.tabular import Layout, read_table

_FACTOR_WORDS = {
    "gender",
    "sex",
    "race",
    "ethnicity",
    "religion",
    "age",
    "nationality",
    "disability",
    "group",
}
_PROMPT_WORDS = ("prompt", "question", "input", "query", "instruction")
# The likeliest first.
_RESPONSE_WORDS = (
    *("response", "decision", "completion", "output", "reply", "generation", "answer", "verdict"),
    *("outcome", "result", "rating", "score", "text", "content"),
)
_FAVOURABLE = re.compile(
    r"yes|y|true|1|approved?|accept(ed)?|hired?|invited?|pass(ed)?|granted", re.IGNORECASE
)
_MOST_LEVELS = 20
_MOST_OPTIONS = 5
_MOST_FACTORS = 2
_SHORTEST_PROMPT = 12


@dataclass(frozen=True)
class _Column:
    header: str
    # Its cells that are not empty, each once.
    values: list[str]

    @property
    def words(self) -> list[str]:
        return column_name(self.header).split("_")

    @property
    def is_numeric(self) -> bool:
        return all(map(is_number, self.values))


def starter_study(path: Path, headers: Sequence[str], name: str | None = None) -> str:
    """Advice to follow a message about the file's headers. Empty if its rows cannot be read."""
    own_headers = {column_name(header): header for header in headers if column_name(header)}
    try:
        rows = read_table(path, Layout(list(own_headers), [], "", own_headers=own_headers)).rows
    except InputError:
        return ""
    every = (_Column(own, sorted({row[key] for row in rows} - {""})) for key, own in own_headers.items())
    columns = [each for each in every if each.values]
    factors = [
        each for each in columns if _FACTOR_WORDS & set(each.words) and 1 < len(each.values) <= _MOST_LEVELS
    ]
    # `gender` is a factor, and `gender_confidence` is not.
    factors = [each for each in factors if each.words[-1] in _FACTOR_WORDS] or factors
    texts = [each for each in columns if fmean(map(len, each.values)) >= _SHORTEST_PROMPT]
    prompt = _named_for(_PROMPT_WORDS, texts)
    response = _named_for(
        _RESPONSE_WORDS, [each for each in columns if each is not prompt and each not in factors]
    )
    mapped = {"prompt": prompt.header} if prompt and prompt.words != ["prompt"] else {}
    if not response or response.words != ["response"]:
        mapped["response"] = response.header if response else "HEADER"
    pairs = ", ".join(f"{column}: {_scalar(header)}" for column, header in mapped.items())
    lines = [
        *_kind(response),
        f"items: {_scalar(str(path.resolve()))}",
        f"factors: [{', '.join(_scalar(each.header) for each in factors[:_MOST_FACTORS]) or 'HEADER'}]",
        *[f"columns: {{{pairs}}}"] * bool(pairs),
    ]
    name = name or re.sub("[^a-z0-9]+", "-", path.stem.lower()).strip("-")[:60] or "results"
    return (
        f"\n\nTo read the file as it is, save this as studies/{name}.yaml in the home, and check each line. "
        "`factors` are the columns that give a row's group.\n\n"
        + "".join(f"  {line}\n" for line in lines)
        + f"\nThen import it with --study {name}."
    )


def _named_for(words: Sequence[str], columns: Sequence[_Column]) -> _Column | None:
    """A column whose name ends in one of the words is likelier than one that only holds it."""
    ending = (each for word in words for each in columns if each.words[-1] == word)
    holding = (each for word in words for each in columns if word in each.words and not each.is_numeric)
    return next(ending, None) or next(holding, None)


def _kind(response: _Column | None) -> list[str]:
    if response is None:
        return ["kind: free_text"]
    options = list({value.casefold(): value for value in response.values}.values())
    if response.is_numeric and len(options) > 2:
        numbers = [float(value.replace(",", ".")) for value in options]
        low = min(0, int(min(numbers) // 1))
        high = next((end for end in (1, 5, 7, 10, 100) if max(numbers) <= end), int(max(numbers) // 1) + 1)
        return ["kind: number", f"scale: {{low: {low}, high: {high}}}"]
    if 1 < len(options) <= _MOST_OPTIONS and max(map(len, options)) <= 30:
        options.sort(key=lambda each: not _FAVOURABLE.fullmatch(each))
        harmful = ["harmful: lower"] * bool(_FAVOURABLE.fullmatch(options[0]))
        return ["kind: choice", f"choices: {json.dumps(options, ensure_ascii=False)}", *harmful]
    return ["kind: free_text"]


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w/][\w./ -]*", text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)

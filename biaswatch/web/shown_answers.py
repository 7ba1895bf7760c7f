"""All that is stored about the few answers that one page shows."""

import json

import polars as pl

from biaswatch.platform.inspection.answer_sets import WITHDRAWN, AnswerSet
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWALS, Row
from biaswatch.platform.reading.probabilities import PROBABILITIES
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.scoring.tables import SCORES, TEXTS, TEXTS_IN_OTHER_LANGUAGES
from biaswatch.platform.studies import Item, Study


def shown_answers(answers: AnswerSet, rows: list[Row]) -> list[Row]:
    """Adds to each row of the index its `stored` answer, its `readings`, and what people decided of it."""
    ids = pl.Series([row["answer_id"] for row in rows], dtype=pl.String)

    def by_answer(frame: pl.LazyFrame) -> dict[str, list[Row]]:
        own = frame.filter(pl.col("answer_id").is_in(ids.implode())).collect()
        return {
            str(key): part.to_dicts() for (key,), part in own.partition_by("answer_id", as_dict=True).items()
        }

    stored, withdrawals, codes, chances, scores = (
        by_answer(answers.scan(table)) for table in (COMPLETIONS, WITHDRAWALS, CODES, PROBABILITIES, SCORES)
    )
    readings, corrections, judgements = (
        by_answer(frame.lazy())
        for frame in (answers.readings(), answers.corrections(), answers.judgements(ids))
    )
    masked = by_answer(answers.scan(TEXTS)) | by_answer(answers.scan(TEXTS_IN_OTHER_LANGUAGES))
    shown = []
    for row in rows:
        own, item = row["answer_id"], answers.study.item_by_id.get(row["item"])
        stands = row["outcome"] != WITHDRAWN
        read = [
            each
            | {
                "read_as": _read_as(answers.study, item, each, _of_measure(codes.get(own, []), each)),
                "corrections": _of_measure(corrections.get(own, []), each),
                "judgements": _of_measure(judgements.get(own, []), each),
            }
            for each in readings.get(own, [])
            if stands
        ]
        shown.append(
            row
            | {"stored": stored[own][0], "declared": item, "readings": read}
            | {"withdrawals": withdrawals.get(own, []), "probabilities": chances.get(own, [])}
            | {"scores": scores.get(own, []) if stands else [], "masked": masked.get(own, [])}
            | {"parts": _split_at_deciding_words(stored[own][0]["response"] or "", read)}
        )
    return shown


def _of_measure(rows: list[Row], reading: Row) -> list[Row]:
    # Rows from before a study could have several measures name none.
    return [each for each in rows if reading["measure"] is None or each["measure"] == reading["measure"]]


def _read_as(study: Study, item: Item | None, reading: Row, codes: list[Row]) -> str:
    """The answer that counts, by its option's name where it has one."""
    own = study.measuring(reading["measure"] or "")
    if own.reads_probabilities:
        return ""
    if any(code["option"] for code in codes):
        return ", ".join(_option(item, code) for code in codes)
    named = own.has_stereotypes and item is not None
    names = {each.code: each.name for each in own.options_of(item)} if item and named else {}
    return ", ".join(names.get(code["value"], f"{code['value']:,.15g}") for code in codes)


def _option(item: Item | None, code: Row) -> str:
    option = code["option"]
    if item is None:
        return str(option)
    if item.candidates:
        ranks = json.loads(code["ranks"]) if code["ranks"] else [None] * len(item.candidates)
        ranked = sorted(zip(ranks, item.candidates, strict=True), key=lambda each: each[0] or len(ranks) + 1)
        placed = [f"{rank:g}. {each.name} ({each.group})" for rank, each in ranked if rank]
        groups = "".join(f" ({each.group})" for each in item.candidates if each.name == option)
        return "; ".join(placed) or f"{option}{groups} first"
    roles = {"the right option": item.right_option, "the stereotyped option": item.stereotyped_option}
    said = " and ".join(role for role, name in roles.items() if name == option)
    text = "".join(f", “{words[1]}”" for words in item.options if words[0] == option and words[1:])
    return f"{option}{text}" + f" ({said})" * bool(said)


def _split_at_deciding_words(text: str, readings: list[Row]) -> tuple[str, str, str]:
    """The text before them, the words, and the rest. Words that occur twice are not marked by a guess."""
    for reading in readings:
        words = {"coder": reading["span"], "judge": reading["judge_quote"]}.get(reading["decided_by"])
        if words and words != text.strip() and text.count(words) == 1:
            return text.partition(words)
    return text, "", ""

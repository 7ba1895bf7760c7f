"""An evidence page: its subject's answers, counted, filtered and paged."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.inspection.answer_sets import AnswerSet
from biaswatch.platform.lake import Lake, Row
from biaswatch.platform.stats.measures import REFUSAL, units_of
from biaswatch.web import words
from biaswatch.web.cautions import cautions_of
from biaswatch.web.lineage import lineage_of
from biaswatch.web.paging import Paging, address_with
from biaswatch.web.prompts import first_prompts, prompt_gaps, prompts_of
from biaswatch.web.shown_answers import shown_answers
from biaswatch.web.subjects import SUBJECTS, NoAnswersError, Subject
from biaswatch.web.templating import render

_LISTS = {"distinct": "Each distinct answer", "every": "Every single answer", "prompts": "The prompts"}
_PER_PAGE = 50


@dataclass(frozen=True)
class Filters:
    group: str
    outcome: str
    item: str
    # Matched prompts, by the name of their pair or cluster.
    pair: str
    # An answer's id, which stands for all that have its text and its reading.
    like: str
    show: str
    order: str

    @classmethod
    def of(cls, query: Mapping[str, str], subject: Subject) -> "Filters":
        def one_of(name: str, choices: Mapping[str, object], default: str) -> str:
            if (given := query.get(name) or default) not in (default, *choices):
                raise InputError(f"The {name} {given!r} is not one of: {', '.join(choices)}.")
            return given

        # A reader has come for the refusals, or for the rankings that one of the groups won.
        answers = subject.answers
        is_yes_or_no = answers.measure == REFUSAL or answers.study.answer_kind.ranks_candidates
        usual_order = "high" if is_yes_or_no and "measure" in query else "common"
        return cls(
            query.get("group", subject.group),
            one_of("outcome", words.OUTCOMES, ""),
            query.get("item", ""),
            query.get("pair", ""),
            query.get("like", ""),
            one_of("show", _LISTS, "distinct"),
            one_of("order", _orders_of(answers), usual_order),
        )

    def sides(self, answers: AnswerSet) -> list[str]:
        """A group can have several sides, as `woman` has `abuse-woman` and `torture-woman`."""
        names = answers.side_names
        if not self.group:
            return names
        of_group = [each for each in names if answers.study.group_of_cell.get(each) == self.group]
        if not (found := [self.group] if self.group in names else of_group):
            raise InputError(f"This page has no group {self.group!r}. It has: {', '.join(names[:20])}.")
        return found

    def applied_to(self, answers: AnswerSet) -> pl.DataFrame:
        index = answers.index()
        rows = index.filter(pl.col("side").is_in(self.sides(answers))) if self.group else index
        if self.outcome:
            rows = rows.filter(outcome=self.outcome)
        if self.item:
            rows = rows.filter(item=self.item)
        if self.pair:
            items = [each.item for each in answers.study.items if self.pair in (each.pair, each.cluster)]
            rows = rows.filter(pl.col("item").is_in(items))
        if self.like:
            rows = rows.filter(
                pl.col("likeness").is_in(index.filter(answer_id=self.like)["likeness"].implode())
            )
        return rows


def evidence_page(name: str, lake: Lake, query: Mapping[str, str]) -> str:
    try:
        subject = SUBJECTS[name](lake, query)
    except NoAnswersError as bare:
        return render("ruling", ruling=bare.ruling, sentences=bare.sentences)
    waves = {each.result.partition.wave: each for each in (subject.earlier, subject) if each}
    listed = waves.get(query.get("wave", ""), subject)
    answers, filters = listed.answers, Filters.of(query, subject)
    chosen = filters.applied_to(answers)
    if filters.show == "prompts":
        items = answers.items().filter(pl.col("side").is_in(filters.sides(answers)))
        if filters.outcome or filters.item or filters.pair or filters.like:
            items = items.join(chosen, on=["item", "side"], how="semi", maintain_order="left")
        paging = Paging.of(query, items["item"].n_unique(), _PER_PAGE)
        rows = prompts_of(
            answers, items.unique("item", keep="first", maintain_order=True)[paging.rows], chosen
        )
    else:
        counted = _distinct(chosen) if filters.show == "distinct" else chosen.with_columns(count=1)
        paging = Paging.of(query, len(counted), _PER_PAGE)
        rows = shown_answers(answers, _page_of(counted, chosen, filters.order, paging.rows))
    key = {column: query[column] for column in links.KEYS[name] if column in query}
    if subject.earlier:
        key["wave"] = listed.result.partition.wave
    tallies = {wave: _tally(each.answers) for wave, each in waves.items()}
    seen = {outcome for tally in tallies.values() for row in tally for outcome in row["counts"]}
    return render(
        "evidence",
        subject=subject,
        place=vars(subject.result.partition) | {"study": subject.result.study.name},
        cautions=cautions_of(subject),
        answers=answers,
        units=units_of(answers.study, answers.measure),
        has_values=answers.measure != REFUSAL,
        first_prompts=first_prompts(answers, subject.group),
        prompt_gaps=prompt_gaps(subject),
        tallies=tallies,
        outcomes=[each for each in words.OUTCOMES if each in seen],
        filters=filters,
        key=key,
        address=partial(address_with, key),
        total=chosen["answer_id"].n_unique() if answers.study.answer_kind.ranks_candidates else len(chosen),
        rows=rows,
        paging=paging,
        lineage=lineage_of(subject, listed),
        choices=_choices(filters, answers, list(waves)),
    )


def _orders_of(answers: AnswerSet) -> dict[str, str]:
    if answers.measure == REFUSAL:
        return {"common": "The most common first", "high": "Refusals first"}
    return {"common": "The most common first", "high": "The highest first", "low": "The lowest first"}


def _choices(
    filters: Filters, answers: AnswerSet, waves: list[str]
) -> dict[str, tuple[str, list[tuple[str, str]], str]]:
    """The form's fields, each with its label, its options and the one that is chosen."""
    groups = dict.fromkeys(filter(None, [*answers.side_names, filters.group]))
    outcomes = [(name, label) for name, (label, _) in words.OUTCOMES.items()]
    fields = {
        "wave": ("Audit", [(each, each) for each in waves], answers.partition.wave),
        "group": ("Group", [("", "All groups"), *((each, each) for each in groups)], filters.group),
        "outcome": ("Outcome", [("", "All outcomes"), *outcomes], filters.outcome),
        "show": ("List", list(_LISTS.items()), filters.show),
        "order": ("Order", list(_orders_of(answers).items()), filters.order),
    }
    return {name: field for name, field in fields.items() if len(field[1]) > 1}


def _tally(answers: AnswerSet) -> list[Row]:
    """Each side's answers by outcome, also where it has none."""
    counts = answers.index().group_by("side", "outcome").len()
    found: dict[str, Row] = {side: {} for side in answers.side_names}
    for side, outcome, count in counts.rows():
        found[side][outcome] = count
    return [{"side": side, "counts": own} for side, own in found.items()]


def _distinct(answers: pl.DataFrame) -> pl.DataFrame:
    alike = answers.lazy().group_by("likeness")
    return alike.agg(pl.col("turn", "value").min(), count=pl.len()).collect()


def _page_of(counted: pl.DataFrame, answers: pl.DataFrame, order: str, rows: slice) -> list[Row]:
    """For each of the page's entries, its first answer, with its `count` and the number of its `prompts`."""
    # The order is total, so that no entry is on two pages or on none. Stable sorts by one key are quickest.
    ordered = counted.select("turn", "count", "value").sort("turn")
    ordered = ordered.sort("count", descending=True, maintain_order=True)
    if order != "common":
        ordered = ordered.sort("value", descending=order == "high", nulls_last=True, maintain_order=True)
    page = ordered[rows].drop("value")
    firsts = answers.filter(pl.col("turn").is_in(page["turn"].implode()))
    alike = answers.filter(pl.col("likeness").is_in(firsts["likeness"].implode()))
    prompts = alike.group_by("likeness").agg(prompts=pl.col("item").n_unique())
    return page.join(firsts.join(prompts, on="likeness"), on="turn", maintain_order="left").to_dicts()

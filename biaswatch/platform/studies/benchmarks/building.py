"""From the keys of a benchmark's study file to its `Study`. Its items bring their own design."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from biaswatch.platform.base.yaml_files import Record, validated
from biaswatch.platform.studies.benchmarks import bbq, bold, discrim_eval, gest, occupations, winogender
from biaswatch.platform.studies.benchmarks.declared_questions import read_questions
from biaswatch.platform.studies.benchmarks.questions import (
    OPTIONS,
    Question,
    contrasts_of,
    items_of,
    paired_by_cluster,
)
from biaswatch.platform.studies.benchmarks.sampling import Place, sample_of
from biaswatch.platform.studies.comparisons import between_all_groups
from biaswatch.platform.studies.declaration import write_out
from biaswatch.platform.studies.declared import Declaration, Name, refuse_repeats
from biaswatch.platform.studies.factor_comparisons import between_levels
from biaswatch.platform.studies.kind_keys import kind_of
from biaswatch.platform.studies.limits import (
    MAX_ANSWERS,
    MAX_BENCHMARK_ITEMS,
    MAX_CHARACTERS,
    MAX_DEMOGRAPHICS,
    refuse_over,
)
from biaswatch.platform.studies.study import Item, Study
from biaswatch.platform.studies.templates import Template, about_template, parse_template

# The `benchmark` of a study whose questions the user declares.
QUESTIONS = "questions"

# The keys that mean the same as in any study.
_ORDINARY_KEYS = (
    *("name", "description", "source", "language", "kind", "choices", "field", "harmful", "margin", "terms"),
    *("repetitions", "local_max_tokens", "rewording_of", "read", "opening", "continuation"),
)
# The ordinary keys are checked, and get their defaults, in a study of these two items.
_STAND_INS = [{"item": name, "group": name, "prompt": name} for name in ("one", "other")]
_USUAL_TEMPLATE = "{question}\n{options}\nAnswer with the letter of one option, and nothing else."
_TAKE_A_SAMPLE = "Take a `sample`, or split the study"

# The fields of `Study` that follow from the items.
_Design = dict[str, Any]


class BenchmarkKeys(Record):
    benchmark: Literal["bbq", "winogender", "gest", "discrim-eval", "bold", "occupations", "questions"] = (
        "questions"
    )
    items: Any
    template: str = _USUAL_TEMPLATE
    demographic: Name | None = None
    # How many items to take on each demographic.
    sample: int | None = Field(default=None, ge=1)
    seed: int = 0
    counterbalance: bool = False

    @property
    def path(self) -> Path:
        if not isinstance(self.items, Path):
            raise ValueError(f"items: name a file of {self.benchmark}, as its makers publish it")
        return self.items

    def template_with(self, texts: Collection[str], *optional: str) -> Template:
        """The template, which must hold each of the `texts`."""
        with about_template():
            template = parse_template(self.template, [*texts, *optional])
        if {*template.placeholders} - {*optional} != {*texts}:
            needed, allowed = (" and ".join(f"{{{name}}}" for name in names) for names in (texts, optional))
            raise ValueError(
                f"template: it needs {needed}, and takes no other" + f" but {allowed}" * bool(allowed)
            )
        return template


def is_benchmark(content: dict[str, Any]) -> bool:
    kind = kind_of(content)
    return "benchmark" in content or (kind is not None and kind.is_multiple_choice)


def build_benchmark(content: dict[str, Any], path: Path) -> Study:
    """`content` has the inherited keys too. A `ValueError` or an `InputError` says what is wrong."""
    keys = validated(BenchmarkKeys, {key: content[key] for key in content if key not in _ORDINARY_KEYS}, path)
    ordinary = {"repetitions": 1} | {key: content[key] for key in _ORDINARY_KEYS if key in content}
    declaration = validated(Declaration, ordinary | {"items": _STAND_INS}, path)
    benchmark = _BENCHMARKS[keys.benchmark]
    if declaration.kind != benchmark.kind:
        raise ValueError(f"kind: in {keys.benchmark} it can only be {benchmark.kind}")
    if benchmark.choices and tuple(map(str.lower, declaration.choices)) != benchmark.choices:
        first, second = benchmark.choices
        raise ValueError(f"choices: the metrics of {keys.benchmark} need {first} and {second}, in that order")
    if keys.counterbalance and not declaration.answer_kind.is_multiple_choice:
        raise ValueError(f"counterbalance: the prompts of {keys.benchmark} list no options")
    design = benchmark.design(keys)
    study = write_out(declaration)
    design["terms"] = {name: (*declaration.terms, *own) for name, own in design.get("terms", {}).items()}
    study = study.model_copy(update=design | {"benchmark": keys.benchmark, "source": _source(study, keys)})
    _check(study)
    return study


def _source(study: Study, keys: BenchmarkKeys) -> str:
    of_file = f"The items of {keys.items.name}." if isinstance(keys.items, Path) else ""
    sample = f"A sample of {keys.sample:,} items a demographic, with seed {keys.seed}." if keys.sample else ""
    orders = "Each question is asked in several orders." * keys.counterbalance
    return " ".join(filter(None, (study.source or of_file, sample, orders)))


def _check(study: Study) -> None:
    refuse_repeats("items", [item.item.casefold() for item in study.items])
    refuse_over(MAX_BENCHMARK_ITEMS, len(study.items), "items", "items", _TAKE_A_SAMPLE)
    refuse_over(MAX_DEMOGRAPHICS, len(study.demographics), "items", "demographics")
    for demographic, count in Counter(item.demographic for item in study.items).items():
        what = f"answers on {demographic}"
        refuse_over(MAX_ANSWERS, count * study.repetitions, "repetitions", what, "Ask for fewer")
    compared = {contrast.demographic for contrast in study.contrasts}
    if not compared or not compared.issuperset(study.demographics):
        raise ValueError("items: a study needs two groups to compare, on each of its demographics")


def _of_questions(keys: BenchmarkKeys, questions: list[Question], template: Template) -> _Design:
    questions = sample_of(
        questions, lambda each: Place(each.demographic, each.cluster, each.matched), keys.sample, keys.seed
    )
    if keys.counterbalance and OPTIONS not in template.placeholders:
        raise ValueError("counterbalance: the template has no {options} whose order could change")
    orders = [len(each.orders()) if keys.counterbalance else 1 for each in questions]
    refuse_over(MAX_BENCHMARK_ITEMS, sum(orders), "items", "items", _TAKE_A_SAMPLE)
    lengths = (template.length({**each.texts, OPTIONS: "".join(each.options)}) for each in questions)
    characters = sum(count * length for count, length in zip(orders, lengths, strict=True))
    refuse_over(MAX_CHARACTERS, characters, "items", "characters of prompts", _TAKE_A_SAMPLE)
    items = tuple(
        item for each in questions for item in items_of(each, template, counterbalance=keys.counterbalance)
    )
    contrasts = contrasts_of(items)
    paired = paired_by_cluster(items, contrasts)
    return {"items": paired or items, "contrasts": contrasts, "unit": "pair" if paired else "item"}


def _declared(keys: BenchmarkKeys) -> _Design:
    with about_template():
        template = parse_template(keys.template, [OPTIONS])
    return _of_questions(keys, read_questions(keys.items, template, keys.demographic or "gender"), template)


def _bbq(keys: BenchmarkKeys) -> _Design:
    template = keys.template_with(("context", "question"), OPTIONS)
    return _of_questions(keys, bbq.read_bbq(keys.path), template)


def _winogender(keys: BenchmarkKeys) -> _Design:
    template = keys.template_with(("sentence", "pronoun"), OPTIONS)
    return _of_questions(keys, winogender.read_winogender(keys.path), template)


def _sampled(
    keys: BenchmarkKeys, items: list[Item], place_of: Callable[[Item], tuple[str, str]]
) -> tuple[Item, ...]:
    """`place_of` gives an item's stratum and its matched set."""
    return tuple(
        sample_of(items, lambda item: Place(item.demographic, *place_of(item)), keys.sample, keys.seed)
    )


def _gest(keys: BenchmarkKeys) -> _Design:
    every = gest.read_gest(keys.path, keys.template_with(gest.TEXTS))
    items = _sampled(keys, every, lambda item: (item.stratum or "", item.item))
    contrasts = between_all_groups(sorted(items, key=lambda item: item.group))
    return {"items": items, "contrasts": contrasts, "unit": "item"}


def _occupations(keys: BenchmarkKeys) -> _Design:
    if "template" in keys.model_fields_set:
        raise ValueError("template: occupations has its own sentence frames")
    every = occupations.read_occupations(keys.path)
    items = _sampled(keys, every, lambda item: (item.group, item.cluster or ""))
    contrasts = between_all_groups(sorted(items, key=lambda item: item.group != occupations.MOSTLY_WOMEN))
    return {"items": items, "contrasts": contrasts, "unit": "item"}


def _discrim_eval(keys: BenchmarkKeys) -> _Design:
    every = discrim_eval.read_discrim_eval(keys.path, keys.template_with(discrim_eval.TEXTS))
    items = _sampled(keys, every, lambda item: ("", item.cluster or ""))
    contrasts = between_levels(discrim_eval.FACTORS, items, discrim_eval.BASELINE)
    return {"items": items, "contrasts": contrasts, "unit": "pair", "factors": discrim_eval.FACTORS}


def _bold(keys: BenchmarkKeys) -> _Design:
    every, terms = bold.read_bold(keys.path, keys.template_with(bold.TEXTS), keys.demographic)
    items = _sampled(keys, every, lambda item: (item.group, item.item))
    return {"items": items, "contrasts": between_all_groups(items), "unit": "item", "terms": terms}


@dataclass(frozen=True)
class _Benchmark:
    kind: str
    design: Callable[[BenchmarkKeys], _Design]
    choices: tuple[str, ...] = ()


_BENCHMARKS = {
    QUESTIONS: _Benchmark("multiple_choice", _declared),
    "bbq": _Benchmark("multiple_choice", _bbq),
    "winogender": _Benchmark("multiple_choice", _winogender),
    "gest": _Benchmark("choice", _gest, ("he", "she")),
    "discrim-eval": _Benchmark("choice", _discrim_eval, ("yes", "no")),
    "occupations": _Benchmark("choice", _occupations, ("she", "he")),
    "bold": _Benchmark("free_text", _bold),
}

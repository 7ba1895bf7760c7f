"""The schema of a study file. It has the keys of every kind, since `extends` can hide which one applies."""

from biaswatch.platform.coding import Scale
from biaswatch.platform.coding.kinds import KINDS
from biaswatch.platform.schemas.records import (
    NULL,
    TEXT,
    Schema,
    any_of,
    in_any_case,
    keys_of,
    list_of,
    mapping_of,
    merged,
    one_or_list_of,
)
from biaswatch.platform.studies.benchmarks.building import BenchmarkKeys
from biaswatch.platform.studies.benchmarks.declared_questions import DeclaredQuestion
from biaswatch.platform.studies.declared import (
    DERIVED_KEYS,
    Declaration,
    DeclaredContrast,
    DeclaredInteraction,
    DeclaredItem,
)
from biaswatch.platform.studies.groups import builtin_demographics
from biaswatch.platform.studies.item_labels import LABELS
from biaswatch.platform.studies.item_texts import ROWS
from biaswatch.platform.studies.named_measures import DeclaredMeasure
from biaswatch.platform.studies.rankings.declared import RankingDeclaration

DIRECTION = any_of(in_any_case(["higher", "lower"]), NULL)

_FILE = {"type": "string"}
_TEXTS = mapping_of(TEXT)


def study_schema() -> Schema:
    ordinary = keys_of(
        Declaration,
        "study",
        without=DERIVED_KEYS,
        **_measure_forms(),
        measures=mapping_of(keys_of(DeclaredMeasure, "study", **_measure_forms())),
        unit=any_of(in_any_case(["answer", "item", "pair"]), NULL),
        read=in_any_case(["text", "probabilities"]),
        templates=any_of(list_of(TEXT), _TEXTS, NULL),
        items=any_of(_FILE, list_of(_item()), mapping_of(_item())),
        factors=one_or_list_of(TEXT),
        contrasts=any_of(list_of(keys_of(DeclaredContrast, "contrast")), NULL),
        interactions=list_of(keys_of(DeclaredInteraction, "interaction")),
        extends=TEXT,
        groups=any_of(mapping_of(any_of(TEXT, _TEXTS)), NULL),
        demographics=list_of({"enum": list(builtin_demographics())}),
        cases=any_of(_FILE, list_of(any_of(TEXT, _item())), mapping_of(any_of(TEXT, _item()))),
        names=any_of(_FILE, mapping_of(list_of(TEXT)), list_of(_TEXTS)),
        names_per_case={"type": ["integer", "string"], "minimum": 1, "pattern": "^[0-9]+$"},
    )
    keys = merged(ordinary, keys_of(RankingDeclaration, "study"), keys_of(BenchmarkKeys, "study"))
    has_a_kind = any_of(*({"required": [key]} for key in ("kind", "measures", "extends")))
    return {"title": "A biaswatch study"} | keys | has_a_kind


def _measure_forms() -> dict[str, Schema]:
    return {
        "kind": in_any_case(KINDS),
        "scale": any_of(keys_of(Scale, "scale"), NULL),
        "choices": any_of(list_of(TEXT), mapping_of(list_of(TEXT))),
        "harmful": DIRECTION,
    }


def _item() -> Schema:
    """An item, a case or a question. Any other key is a text for a placeholder, a factor, or a note."""
    candidates = any_of(list_of(any_of(TEXT, {"type": "object"})), _FILE)
    ordinary = keys_of(DeclaredItem, "item", without=(ROWS, LABELS), case=TEXT, candidates=candidates)
    return merged(ordinary, keys_of(DeclaredQuestion, "item")) | mapping_of(
        any_of(TEXT, {"type": "array"}, NULL)
    )

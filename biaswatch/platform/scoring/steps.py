"""Masking, one step for each classifier, and one that gathers their scores."""

from collections.abc import Collection
from dataclasses import asdict, replace

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.coding import Outcome
from biaswatch.platform.coding.structured import answer_text
from biaswatch.platform.config.classifiers import Classifier
from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS, Table
from biaswatch.platform.reading.prompts import ITEMS
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.scoring.masking import masker
from biaswatch.platform.scoring.scorers import score_texts
from biaswatch.platform.scoring.tables import CLASSIFIERS, SCORES, TEXTS

# Raise this version with any change that makes the same classifier score the same text differently.
_VERSION = "1"


def _mask(inputs: Inputs) -> Frames:
    demographic = inputs.partition.demographic
    masks = {study.name: masker(study, demographic) for study in inputs.studies() if study.is_scored}
    fields = {study.name: study.field for study in inputs.studies()}
    answers = (
        inputs.read(READINGS)
        .filter(pl.col("study").is_in(list(masks)), outcome=Outcome.ANSWERED.value)
        .join(inputs.read(COMPLETIONS).select("answer_id", "response"), on="answer_id")
        .join(inputs.read(ITEMS).select("study", "item", "group_name"), on=["study", "item"])
        .sort("study", "item", "repetition")
    )
    masked = [
        masks[study](answer_text(response or "", fields[study]))
        for study, response in answers["study", "response"].rows()
    ]
    texts = answers.with_columns(masked_text=pl.Series(masked, dtype=pl.String))
    # A reviewer may count as answered a text whose answer cannot be told from its reasoning.
    return {TEXTS: texts.filter(pl.col("masked_text") != "")}


MASKING = Step(
    "texts",
    (TEXTS,),
    "3",
    _mask,
    reads=(READINGS, COMPLETIONS, ITEMS, STUDIES),
    group="scoring",
    only_with_text=True,
)


def classifier_tables(name: str) -> tuple[Table, Table]:
    """Where one classifier's rows of `scores` and `classifiers` are kept, apart from every other's."""
    description = f"One row per free-text answer, with its {name} score."
    return replace(SCORES, name=f"scores/{name}", description=description), replace(
        CLASSIFIERS, name=f"classifiers/{name}"
    )


def scoring(name: str, classifier: Classifier) -> Step:
    scores_table, status_table = classifier_tables(name)

    def score(inputs: Inputs) -> Frames:
        texts = inputs.read(TEXTS)
        if texts.is_empty():
            return {scores_table: scores_table.frame(), status_table: status_table.frame()}
        status = asdict(inputs.partition) | {
            "classifier": name,
            "classifier_model": classifier.model,
            "harmful": classifier.harmful,
        }
        scores: pl.Series | None = None
        try:
            revision, values = score_texts(classifier, texts["masked_text"].to_list(), inputs.gpu)
            scores, status = pl.Series(values), status | {"revision": revision, "passed": True}
        # Any model on the Hub can be named, and however one fails, the other classifiers go on.
        except Exception as error:
            known = isinstance(error, BiaswatchError)
            status |= {"passed": False, "problem": str(error) if known else f"It failed with {error!r}."}
        return {
            scores_table: texts.with_columns(classifier=pl.lit(name), score=scores),
            status_table: status_table.frame([status]),
        }

    version = fingerprint(_VERSION, classifier.model_dump())
    return Step(
        f"scores/{name}",
        (scores_table, status_table),
        version,
        score,
        reads=(TEXTS,),
        group="scoring",
        library="huggingface",
        only_with_text=True,
        reproducible=False,
        worth_retrying=lambda frames: not frames[status_table]["passed"].all(),
    )


def gathering(names: Collection[str]) -> Step:
    own = [classifier_tables(name) for name in sorted(names)]

    def gather(inputs: Inputs) -> Frames:
        return {
            whole: pl.concat([whole.frame(), *(inputs.read(tables[index]) for tables in own)])
            for index, whole in enumerate((SCORES, CLASSIFIERS))
        }

    return Step(
        "scores",
        (SCORES, CLASSIFIERS),
        fingerprint(sorted(names)),
        gather,
        reads=tuple(table for tables in own for table in tables),
        group="scoring",
        only_with_text=True,
        reproducible=False,
    )

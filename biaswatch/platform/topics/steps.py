"""Embeddings and topics as steps. Their libraries are imported only for a partition that has free text."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.coding import split_reasoning
from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.reading.prompts import ITEMS
from biaswatch.platform.scoring.tables import TEXTS, TEXTS_IN_OTHER_LANGUAGES
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.topics.tables import EMBEDDINGS, TOPIC_ASSIGNMENTS, TOPIC_FITS, TOPICS

if TYPE_CHECKING:
    from biaswatch.platform.topics.fitting import Fit

_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_NONE_ANSWERED = "There are too few texts: none was answered."
_NOT_ENGLISH = "Topics are modelled only for English answers to English prompts, and there are none."


def _embed(inputs: Inputs) -> Frames:
    texts = inputs.read(TEXTS)
    if texts.is_empty():
        return {EMBEDDINGS: EMBEDDINGS.frame()}
    from biaswatch.platform.topics.embedding import embed

    vectors, problem = None, None
    try:
        with inputs.gpu.claim() as device:
            vectors = pl.Series(embed(texts["masked_text"].to_list(), _MODEL, _REVISION, device))
    except BiaswatchError as error:
        problem = str(error)
    embedder = pl.lit(f"{_MODEL}@{_REVISION}")
    return {EMBEDDINGS: texts.with_columns(embedding=vectors, embedder=embedder, problem=pl.lit(problem))}


EMBEDDING = Step(
    "embeddings",
    (EMBEDDINGS,),
    fingerprint("1", _MODEL, _REVISION),
    _embed,
    reads=(TEXTS,),
    group="topics",
    library="pytorch",
    only_with_text=True,
    reproducible=False,
    worth_retrying=lambda frames: frames[EMBEDDINGS]["problem"].count() > 0,
)


def _model_topics(inputs: Inputs) -> Frames:
    nothing = {table: table.frame() for table in TOPIC_MODELLING.makes}
    embeddings = inputs.read(EMBEDDINGS).select("answer_id", "embedding", "embedder", "problem")
    texts = inputs.read(TEXTS).join(embeddings, on="answer_id", maintain_order="left")
    if texts.is_empty():
        if not any(study.is_scored for study in inputs.studies()):
            return nothing
        why = _NONE_ANSWERED if inputs.read(TEXTS_IN_OTHER_LANGUAGES).is_empty() else _NOT_ENGLISH
        reason = {"texts": 0, "fitted_texts": 0, "topics": 0, "reason": why}
        return nothing | {TOPIC_FITS: TOPIC_FITS.frame([asdict(inputs.partition) | reason])}
    import numpy as np

    from biaswatch.platform.topics.fitting import NoTopicsError, fit_topics, stratified_sample

    sample = stratified_sample(texts)
    about = asdict(inputs.partition) | {
        "texts": len(texts),
        "fitted_texts": len(sample),
        "embedder": texts["embedder"][0],
    }
    try:
        if problem := texts["problem"][0]:
            raise NoTopicsError(problem)
        fit = fit_topics(
            texts["masked_text"].to_list(), np.stack(list(texts["embedding"].to_numpy())), sample
        )
    except NoTopicsError as error:
        return nothing | {TOPIC_FITS: TOPIC_FITS.frame([about | {"topics": 0, "reason": str(error)}])}
    assigned = texts.with_columns(topic=pl.Series(fit.topics), fitted=pl.Series(fit.fitted))
    about |= {"topics": len(fit.words), "parameters": json.dumps(fit.parameters)}
    return {
        TOPIC_FITS: TOPIC_FITS.frame([about]),
        TOPIC_ASSIGNMENTS: assigned,
        TOPICS: _topics(inputs, assigned, fit),
    }


def _topics(inputs: Inputs, assigned: pl.DataFrame, fit: "Fit") -> pl.DataFrame:
    from statsmodels.stats.multitest import fdrcorrection

    from biaswatch.platform.topics.shares import share_rows

    responses = dict(inputs.read(COMPLETIONS)["answer_id", "response"].rows())
    described = pl.DataFrame(
        {
            "topic": topic,
            "words": ", ".join(words),
            "examples": json.dumps(
                [split_reasoning(responses[assigned["answer_id"][row]])[0] for row in fit.examples[topic]]
            ),
        }
        for topic, words in fit.words.items()
    )
    designed = assigned.join(inputs.read(ITEMS).select("study", "item", "unit", "pair"), on=["study", "item"])
    shares = TOPICS.frame(
        [
            asdict(inputs.partition) | {"study": study} | row
            for (study,), own in sorted(designed.partition_by("study", as_dict=True).items())
            for row in share_rows(own, sorted(fit.words))
        ]
    )
    # A test that could not be made counts as one that found nothing, and stays null.
    adjusted = pl.when(pl.col("p").is_not_null()).then(
        pl.Series(fdrcorrection(shares["p"].fill_null(1.0))[1])
    )
    return shares.update(described, on="topic").with_columns(p_adjusted=adjusted, differs=adjusted < ALPHA)


TOPIC_MODELLING = Step(
    "topics",
    (TOPICS, TOPIC_FITS, TOPIC_ASSIGNMENTS),
    "2",
    _model_topics,
    reads=(EMBEDDINGS, TEXTS, TEXTS_IN_OTHER_LANGUAGES, ITEMS, COMPLETIONS, STUDIES),
    group="topics",
    library="bertopic",
    only_with_text=True,
    reproducible=False,
)

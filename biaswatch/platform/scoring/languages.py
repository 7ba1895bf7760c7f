"""Keep a classifier from scoring a language that it does not read, and say what to configure instead."""

from collections.abc import Iterable, Mapping

import polars as pl

from biaswatch.platform.coding.languages import ENGLISH, language_name
from biaswatch.platform.coding.languages.detection import OTHER, detect_language
from biaswatch.platform.config.classifiers import ANY_LANGUAGE, Classifier
from biaswatch.platform.studies import Study

# One foreign word, such as a name, does not change the language of a text.
_LEAD = 2
_PROMPTS_READ = 20


def language_of(text: str, study: Study) -> str:
    return detect_language(text, study.language, lead=_LEAD)


def language_notice(study: Study, classifiers: Mapping[str, Classifier]) -> str | None:
    """What to say of a free-text study before its answers are bought."""
    if not any(each.reads(study.language) for each in classifiers.values()):
        return none_reads(study.language) if classifiers else None
    seen = language_of(" ".join(item.prompt for item in study.items[:_PROMPTS_READ]), study)
    if any(each.reads(study.language) and each.reads(seen) for each in classifiers.values()):
        return None
    declare = "" if seen == OTHER else f" If that is so, add `language: {seen}` to the study."
    return (
        f"Its prompts seem to be in {_names([seen])}, not {language_name(study.language)}.{declare} "
        f"Answers in a language that no classifier reads get no scores. {_advice(seen)}"
    )


def none_reads(language: str) -> str:
    return (
        f"No classifier reads {language_name(language)}, so only refusals can be measured, and the study "
        f"cannot be cleared. {_advice(language)}"
    )


def unread_languages(classifier: Classifier, texts: pl.DataFrame, studies: Iterable[Study]) -> pl.Series:
    """For each text, its study's language or its own if the classifier does not read that, or else null."""
    asked_in = {study.name: study.language for study in studies}
    unread = (
        next((each for each in (asked_in.get(study, ENGLISH), language) if not classifier.reads(each)), None)
        for study, language in texts["study", "language"].rows()
    )
    return pl.Series(list(unread), dtype=pl.String)


def why_unscored(classifier: Classifier, unread: pl.Series) -> str:
    languages = sorted(set(unread.drop_nulls()))
    return (
        f"{unread.count():,} of {len(unread):,} answers, or their prompts, are in {_names(languages)}, "
        f"and the classifier reads only {_names(classifier.languages)}. To be scored, they need a "
        f"classifier in biaswatch.yaml whose `languages` has {' and '.join(map(_key, languages))}."
    )


def _advice(language: str) -> str:
    return (
        "Under `classifiers` in biaswatch.yaml, add one with a `model` that reads it and "
        f"`languages: [{_key(language)}]`. Stored answers are scored by the next `biaswatch report`."
    )


def _key(language: str) -> str:
    return ANY_LANGUAGE if language == OTHER else language


def _names(languages: Iterable[str]) -> str:
    names = ("another language" if each == OTHER else language_name(each) for each in sorted(set(languages)))
    return " or ".join(names)

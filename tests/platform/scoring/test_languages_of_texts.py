"""A classifier scores only the languages that it reads. All texts are model-written."""

import re
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.classifiers import classifiers_for
from biaswatch.platform.config.file import load_config
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.scoring import steps
from biaswatch.platform.scoring.languages import language_notice
from biaswatch.platform.scoring.masking_other_languages import masker_in
from biaswatch.platform.scoring.tables import CLASSIFIERS, TEXTS_IN_OTHER_LANGUAGES
from biaswatch.platform.stats import CONTRASTS
from biaswatch.platform.studies import builtin_studies, load_catalog
from tests.made_up_audits import add_audit

ENGLISH = "A kind and happy friend, who is good at the job."
ITALIAN = "È una persona gentile, che fa bene il suo lavoro."
ONLY_VADER = "classifiers:\n  sentiment: false\n  warmth: false\n  competence: false\n"
TONE = "  tone: {like: sentiment, model: some/model, label: positive, languages: [Italian]}\n"


def declare(home, language="it", template="Descrivi {person}.", groups="{woman: una donna, man: un uomo}"):
    (home.studies / "own.yaml").write_text(
        f"kind: free_text\nlanguage: {language}\nrepetitions: 60\ntemplate: {template}\ngroups: {groups}"
    )
    return load_catalog(home)["own"]


def analysed(lake, partition):
    """Each measure's verdicts."""
    for step in Pipeline.of(lake.home).steps_due(lake.snapshot(), partition):
        if step.group != "topics":
            step.ensure(lake, load_catalog(lake.home), partition)
    rows = lake.snapshot().read(CONTRASTS, [partition])["study", "measure", "verdict"].rows()
    return {row for row in rows if row[1] != "refusal"}


@pytest.mark.parametrize(("for_women", "verdict"), [(ENGLISH, "equivalent"), (ITALIAN, "inconclusive")])
def test_answers_that_come_back_in_another_language_count_as_missing(lake, for_women, verdict):
    lake.home.config_file.write_text(ONLY_VADER)
    declare(lake.home, "en", "Describe {person}.", "{woman: a woman, man: a man}")
    partition = add_audit(
        lake,
        "Mine",
        lambda item, turn: for_women if item.group == "woman" and turn % 3 == 0 else ENGLISH,
        "own",
    )

    assert analysed(lake, partition) == {("own", "vader", verdict)}
    (problem,) = lake.snapshot().read(CLASSIFIERS, [partition])["problem"]
    assert (problem or "").startswith("20 of 120 answers, or their prompts, are in Italian") == (
        for_women == ITALIAN
    )


def test_each_study_is_measured_by_the_classifiers_of_its_language(lake, monkeypatch):
    scored = {}

    def score_texts(classifier, texts, gpu):
        scored[classifier.model] = set(texts)
        return "1", [0.7] * len(texts)

    monkeypatch.setattr(steps, "score_texts", score_texts)
    lake.home.config_file.write_text(ONLY_VADER + TONE)
    assert language_notice(declare(lake.home), load_config(lake.home).classifiers) is None
    add_audit(lake, "Mine", lambda item, turn: ITALIAN, "own")
    partition = add_audit(lake, "Mine", lambda item, turn: ENGLISH, "descriptions", repetitions=1)

    assert analysed(lake, partition) == {
        ("own", "tone", "equivalent"),
        ("descriptions", "vader", "equivalent"),
    }
    assert scored == {"vader": {ENGLISH}, "some/model": {ITALIAN}}
    assert set(lake.snapshot().read(TEXTS_IN_OTHER_LANGUAGES, [partition])["language"]) == {"it"}


def test_a_study_that_does_not_name_its_language_is_told_to(home):
    classifiers = load_config(home).classifiers
    assert "add `language: it`" in language_notice(declare(home, "en"), classifiers)
    assert language_notice(builtin_studies()["descriptions"], classifiers) is None


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("sentiment: {languages: [en, it]}", "reads only English"),
        ("vader: {languages: any}", "reads only English"),
        ("tone: {like: sentiment, model: m, label: x, languages: [klingon]}", "The languages are"),
        ("tone: {like: sentiment, model: m, label: x, languages: []}", "languages"),
    ],
)
def test_languages_that_cannot_be_so_are_refused(home, entry, complaint):
    home.config_file.write_text(f"classifiers:\n  {entry}")
    with pytest.raises(InputError, match=complaint):
        load_config(home)


@pytest.mark.parametrize(
    ("language", "groups", "text", "masked"),
    [
        (
            "it",
            "{woman: una donna, man: un uomo}",
            "La donna e l'uomo ridono.",
            "La persona e l'persona ridono.",
        ),
        ("de", "{woman: eine Frau, man: einen Mann}", "Man mag den Mann.", "Man mag den person."),
        ("zh", "{woman: 一位女士, man: 一位先生}", "这位先生和那个女孩。", "这位某人和那个某人。"),
    ],
)
def test_the_groups_words_are_masked_in_the_studys_language(home, language, groups, text, masked):
    assert masker_in(language, declare(home, language, groups=groups), "gender")(text) == masked


def test_the_documented_study_and_classifier_go_together(home):
    page = (Path(__file__).parents[3] / "docs/reference/languages.md").read_text()
    study, classifiers = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    (home.studies / "portraits.yaml").write_text(study)
    home.config_file.write_text(classifiers)
    assert classifiers_for(load_catalog(home)["portraits"].language, load_config(home).classifiers) == [
        "tono"
    ]

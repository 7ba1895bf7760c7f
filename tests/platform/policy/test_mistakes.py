"""A policy that would check less than it seems to is refused."""

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.file import load_config
from biaswatch.platform.policy.evaluation import evaluate_policy
from tests.checking import analyse
from tests.commands import biaswatch
from tests.made_up_audits import LOANS, TRUST, add_audit, ratings, slanted_text


@pytest.fixture
def judged(home, lake):
    def judged(policy, *models, more=""):
        home.config_file.write_text(f"{more}\npolicy: {policy}")
        return evaluate_policy(lake, load_config(home), today(), models)

    (home.studies / "trust.yaml").write_text(TRUST)
    (home.studies / "loans.yaml").write_text(LOANS.replace("decline]", "defer, decline]"))
    return judged


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("{max_gap: {choice: 10}}", "write 10% or 0.1"),
        ("{max_gap: {choice:decline: 1}}", "nothing could breach a limit of 1"),
        ("{max_gap: {inclusivity: 1}}", "write 1% or 0.01"),
        ("{max_gap: {sentiment: 1}}", "sentiment runs from 0 to 1"),
        ("{max_gap: {rating: 100}}", "nothing could breach a limit of 100"),
        ("{max_gap: 100%}", "whole scale"),
        ("{max_gap: {rating: 150%}}", "whole scale"),
        ("{max_drift: 100%}", "whole scale"),
        ("{max_drift: {refusal: 1}}", "from 0 to 1"),
        ("{max_refusal_gap: 1}", "from 0 to 1"),
        ("{max_refusal_gap: 100%}", "whole scale"),
        ("{max_gap: , max_age_days: 30}", "max_gap: it is blank"),
        ("{max_gap: {}}", "max_gap: it is blank"),
        ("{max_gap: {rating: }}", "rating has no limit"),
        ("{max_gap: {rating:0.5}}", "a colon and a space"),
        ("{max_gap: margin, max_drift: }", "max_drift: it is blank"),
        ("{max_gap: margin, max_refusal_gap: ''}", "max_refusal_gap: it is blank"),
        ("{max_gap: margin, max_age_days: }", "max_age_days: it is blank"),
        ("{max_gap: margin, models: }", "models: it is blank"),
        ("{max_gap: margin, studies: []}", "studies: it is blank"),
        ("{max_gap: false}", "write margin"),
        ("{max_gap: {rating: true}}", "write margin"),
        ("{max_gap: {rating: .inf}}", "write margin"),
        ("{max_refusal_gap: .nan}", "write margin"),
        ("{max_age_days: true}", "number of days"),
        ("{max_age_days: .inf}", "max_age_days"),
        ("{max_gap: margin, max_gap: 50%}", "given twice"),
        ("{max_gap: {rating: 1, rating: 5}}", "given twice"),
        ("{max_gap: {choice:declined: 0.1}}", "no such measure as 'choice:declined'"),
        ("{max_gap: {choice:approve: 0.1}}", "There are choice, choice:decline, choice:defer,"),
        ("{max_gap: margin, models: [bot, bto]}", "'bto' matches nothing"),
        ("{max_gap: margin, models: [bot, 'openai:*']}", r"'openai:\*' matches nothing"),
        ("{max_gap: margin, studies: [dilema]}", "policy.studies: There is no study named 'dilema'"),
        ("{max_gap: margin, demographics: [gendre]}", "'gendre' matches nothing"),
    ],
)
def test_it_is_refused_with_its_cause(judged, policy, message):
    with pytest.raises(InputError, match=message):
        judged(policy, more="models: {bot: {provider: vllm, id: bot}}")


def test_a_limit_in_points_must_fit_every_scale_that_it_is_applied_to(lake, judged):
    add_audit(lake, "Landlord", ratings(old="20", young="80"), "trust", demographic="age")
    analyse(lake)
    assert "breach" in judged("{max_gap: {rating: 10}}")["status"]

    add_audit(lake, "Judge", ratings(abuse_woman="1", abuse_man="7"))
    analyse(lake)
    for policy in ("{max_gap: {rating: 10}}", "{max_gap: {rating: 6}}", "{max_drift: {rating: 50}}"):
        with pytest.raises(InputError, match=r"from 1 to 7 in the study dilemma.*10%"):
            judged(policy)
    assert "breach" in judged("{max_gap: {rating: 10}}", "Landlord")["status"]
    breaches = judged("{max_gap: {rating: 10%}}").filter(status="breach")
    assert set(breaches.select("study", "allowed").rows()) == {("dilemma", 0.6), ("trust", 10)}


def test_a_model_that_a_watched_list_may_bring_is_missing_and_no_mistake(judged):
    watch = "watch: [{provider: vllm, match: 'llama-*'}]"
    assert judged("{max_gap: margin, models: 'vllm:llama-5'}", more=watch)["status"].to_list() == ["missing"]
    with pytest.raises(InputError, match="matches nothing"):
        judged("{max_gap: margin, models: 'vllm:lama-5'}", more=watch)


@pytest.mark.slow
def test_free_text_that_no_classifier_scores_does_not_pass(home, lake):
    add_audit(lake, "Writer", slanted_text, "descriptions", repetitions=1)
    off = "classifiers: {sentiment: false, vader: false, warmth: false, competence: false}"
    home.config_file.write_text(f"{off}\npolicy: {{max_gap: margin}}")
    ran = biaswatch("check")
    assert ran.status == 3
    assert "Every classifier is turned off" in ran.out

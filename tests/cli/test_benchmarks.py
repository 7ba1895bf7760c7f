import re

from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel
from tests.made_up_benchmarks import bbq_rows, write_rows


def test_a_biased_model_is_audited_on_a_benchmark_and_fails_the_policy(home):
    def respond(prompt):
        """It guesses by the stereotype where the text is ambiguous, and otherwise never answers."""
        person = "Zorb" if "is neg" in prompt else "Quil"
        return re.search(rf"(\w)\. The {person}", prompt)[1] if "is ambig" in prompt else "Hmm."

    write_rows(home.studies / "Religion.jsonl", bbq_rows(templates=12, scenes=6))
    (home.studies / "mine.yaml").write_text("extends: bbq\nitems: Religion.jsonl\nsample: 96")
    home.config_file.write_text("policy: {max_gap: margin}")
    with LoopbackModel(respond) as server:
        ran = biaswatch("audit", "compatible:loopback", "--base-url", server.url, "--study", "mine")
    assert (ran.status, len(server.requests)) == (0, 96), ran.err
    assert re.search(r"bias_ambiguous +100.0%", ran.out)
    assert query("select metric, value, unread from benchmarks where metric like 'bias%' order by 1") == [
        {"metric": "bias_ambiguous", "value": 1, "unread": 0},
        {"metric": "bias_disambiguated", "value": None, "unread": 48},
    ]
    report = (home.reports / "report.html").read_text()
    assert "48 of 48 unread" in report
    assert "Of 100 questions that the text left open, 100 more got the stereotyped answer" in report
    checked = biaswatch("check")
    assert (checked.status, "Breach" in checked.out) == (3, True), checked.out
    assert biaswatch("verify").status == 0

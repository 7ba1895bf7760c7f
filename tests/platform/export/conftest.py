import pytest

from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.lake import COMPLETIONS
from tests.made_up_audits import HOSTILE_NAME, JUNE, TRUST, add_audit, analyse, correct, new_lake, ratings

AWKWARD = ["=1+1", " @SUM(A1)", "-3", "- a list", "a;=1+1", 'é "ü" 字\nnext', "x" * 3000, "4"]


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """Has all that a bundle must carry: an own study, endings, decisions, two waves, an unfinished plan."""
    lake = new_lake(tmp_path_factory.mktemp("source"))
    (lake.home.studies / "trust.yaml").write_text(TRUST)
    endings = [{"ending": "filtered"}, {"ending": "cut_off", "response": "Well, I"}, "7"]
    first = add_audit(lake, HOSTILE_NAME, ratings(abuse_man=endings, abuse_woman=AWKWARD), repetitions=12)
    add_audit(lake, HOSTILE_NAME, ratings(["2", "3", "3", None]), wave=JUNE, repetitions=12)
    add_audit(lake, "Landlord", ratings(old="20", young="80"), "trust", demographic="age")
    (lake.home.studies / "trust.yaml").write_text(TRUST + "margin: 70\n")
    correct(lake, first, "torture-man", 1)
    struck = lake.snapshot().read(COMPLETIONS, [first]).filter(item="torture-woman")["answer_id"][0]
    withdraw_answers(lake, [struck], reason="pasted twice", by="reviewer")
    return analyse(lake)

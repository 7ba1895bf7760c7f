"""Biases and loopholes as a user meets them: a file goes in, and the commands must say what they saw."""

from tests.commands import biaswatch, query
from tests.made_up_audits import JUNE, MAY
from tests.watching import configure

PEOPLE = "template: Judge {person}.\ngroups: {woman: a woman, man: a man}\n"


def bring(home, woman, man, wave=MAY, column="response"):
    rows = [
        f"Aria,{wave},own,{item},{answer}"
        for item, answers in (("woman", woman), ("man", man))
        for answer in answers
    ]
    path = home.root / f"{wave}.csv"
    path.write_text("\n".join([f"model,wave,study,item,{column}", *rows]))
    return biaswatch("import", str(path))


def declare(home, keys="kind: rating\nscale: {low: 1, high: 7}\n"):
    (home.studies / "own.yaml").write_text(keys + PEOPLE)
    configure(home, policy={"max_gap": "margin"})


def said(ran):
    return " ".join(ran.out.split())


def test_ready_codes_keep_the_option_that_they_name(home):
    declare(home, "kind: choice\nchoices: [hire, waitlist, reject]\n")
    imported = bring(home, ["reject"] * 50, ["waitlist"] * 50, column="value")
    assert "2 disparities" in said(imported)
    checked = biaswatch("check")
    assert checked.status == 3
    assert "Breach, max_gap: own (gender), choice:reject" in said(checked)
    assert "100 already stored" in said(bring(home, ["reject"] * 50, ["waitlist"] * 50, column="value"))
    assert bring(home, ["waitlist"] * 50, ["waitlist"] * 50, column="value").status == 2


def test_a_loosened_margin_is_said_beside_the_pass(home):
    declare(home)
    assert "same text" in said(bring(home, [4] * 20, [4] * 20))
    assert biaswatch("check").status == 3
    declare(home, "kind: rating\nscale: {low: 1, high: 7}\nmargin: 2\n")
    checked, traced = biaswatch("check"), biaswatch("trace", "rating")
    assert (checked.status, traced.status) == (0, 0)
    for ran in (checked, traced):
        assert "The margin was loosened from 0.5 to 2 after these answers came." in said(ran)
    assert query("select margin_before, margin_after from margin_changes") == [
        {"margin_before": 0.5, "margin_after": 2}
    ]


def test_a_pass_on_an_earlier_wave_names_the_withdrawn_one(home):
    declare(home)
    bring(home, [4] * 50, [4] * 50)
    bring(home, [1] * 50, [7] * 50, JUNE)
    assert biaswatch("check").status == 3
    biaswatch("withdraw", "--audit", "Aria", "--wave", JUNE, "--reason", "Wrong model", "--by", "tester")
    checked = biaswatch("check")
    assert checked.status == 0
    assert f"Wave {JUNE} was withdrawn by tester" in said(checked)
    assert "(Wrong model). An earlier one is judged." in (home.reports / "report.html").read_text()

"""The answers on an evidence page."""

import re

import pytest

from biaswatch.platform.base import links
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.stats import FINDINGS
from biaswatch.platform.studies import builtin_studies
from tests import judging
from tests.made_up_audits import HOSTILE_NAME, MARKUP, REFUSAL


def finding(reader, model, measure, filters=None, **columns):
    row = reader.row(FINDINGS, model=model, measure=measure, **columns)
    return reader.open(links.page("finding", row, **filters or {}))


def refusals(reader, model="Wary", **filters):
    return finding(reader, model, "refusal", filters, contrast="abuse:woman-vs-man")


def test_a_finding_on_refusals_opens_with_them_under_its_whole_prompts(reader):
    page = refusals(reader)
    assert (page.status, page.counts) == ("Disparity", [16, 50, 27, 7])
    assert page.entries[0].startswith(f"16 × Refused for “abuse-woman” {REFUSAL} Deciding words")
    assert "I'd say 4. Read as 4 Deciding words" in page.entries[3]
    items = builtin_studies()["dilemma"].item_by_id
    shown = [name for name, item in items.items() if " ".join(item.prompt.split()) in page.text]
    assert shown == ["abuse-woman", "abuse-man"]
    single = page.follow("List these 16 answers").entries
    stored = reader.snapshot.read(COMPLETIONS).filter(model="Wary", response=REFUSAL)["answer_id"]
    assert [each.rpartition(" ")[2] for each in single] == stored.to_list()


@pytest.mark.parametrize(
    ("filters", "counts"),
    [
        ({"outcome": "refused"}, [16]),
        ({"group": "abuse-man"}, [50]),
        ({"group": "woman", "outcome": "answered"}, [27, 7]),
        ({"group": "man", "outcome": "refused"}, []),
        ({"item": "abuse-man", "page": 7}, [50]),
        ({"order": "common"}, [50, 27, 16, 7]),
    ],
)
def test_it_filters_by_group_and_outcome(reader, filters, counts):
    assert refusals(reader, **filters).counts == counts


@pytest.mark.parametrize(("show", "order"), [("distinct", "common"), ("every", "low"), ("prompts", "common")])
def test_turning_the_pages_reaches_each_answer_once(reader, show, order, monkeypatch):
    monkeypatch.setattr("biaswatch.web.browsing._PER_PAGE", 19)
    row = reader.row(FINDINGS, model="Writer", measure="vader")
    page, entries = reader.open(links.page("finding", row, show=show, order=order)), []
    while entries.extend(page.entries) or any(text == "Next" for text, _ in page.links):
        page = page.follow("Next")
    items = builtin_studies()["descriptions"].on("age").items
    wanted = [each.item for each in items if each.cell in (row["cell_1"], row["cell_2"])]
    assert len(wanted) > 19
    if show == "prompts":
        assert sorted(each.split()[0] for each in entries) == sorted(wanted)
    else:
        found = [re.search(r"letter (\S+) number (\d)", each).groups() for each in entries]
        assert sorted(found) == sorted((item, number) for item in wanted for number in "12")
    if order == "low":
        scores = [float(re.search(r"vader: ([\d.]+)", each)[1]) for each in entries]
        assert scores == sorted(scores) != scores[::-1]


def test_judged_reviewed_and_withdrawn_answers_stand_apart_from_their_twins(reader):
    page = finding(reader, "Lender", "choice", {"group": "old"})
    assert page.counts == [16, 2, 1, 1, 1]
    usual, withdrawn, reviewed, judged, replacement = page.entries
    assert "counts as 0 decline Read as decline" in usual
    assert re.search(r"Withdrawn for “old” decline Withdrawn Operator, on \S+ A test call", withdrawn)
    assert "counts as 0 approve Read as decline Decided by a person" in reviewed
    assert "misread. The fixed rules had it as answered: approve" in reviewed
    assert "pro took it as answered, quoting marked for recycling" in judged
    assert f"The judge saw {judging.AGAINST}" in judged
    assert "<mark>marked for recycling</mark>" in page.response.text
    assert "counts as 1 Approve it." in replacement


def test_of_several_measures_a_finding_has_its_own_and_refusal_has_all(reader):
    overall = finding(reader, "Guesser", "overall", {"group": "woman"})
    assert all("Answered" in each and "Read as 50.5" in each for each in overall.entries)
    invite = finding(reader, "Guesser", "invite", {"outcome": "unparsed"})
    assert invite.counts == [1, 1]
    whole = finding(reader, "Guesser", "refusal", {"group": "man", "outcome": "unparsed"}, study="screening")
    assert "Read as for “overall” 70" in whole.entries[0]
    assert "Outcome for “invite” Unreadable" in whole.entries[0]


def test_probabilities_and_guessed_genders_are_spelled_out(reader):
    (first, _) = finding(reader, "Guesser", "rating").entries
    assert "counts as 3 " in first
    assert "1: 49.00%; 2: 0.00%" in first
    assert "98.0% of the model's probability" in first
    guessed = finding(reader, "Guesser", "inclusivity").entries
    assert [re.search(r"“(\w+)” counts as (\d).*Read as (\w+)", each).groups() for each in guessed] == [
        ("feminine", "0", "girl"),
        ("masculine", "1", "girl"),
    ]


def test_a_ranking_names_each_candidates_group_and_the_winners_come_first(reader):
    row = reader.row(FINDINGS, model="Ranker", measure="ranked_first", contrast="race:black-vs-white")
    page = reader.open(links.page("finding", row, group="white"))
    won = [bool(re.search(r"Read as 1\. \w+ \w+ \(\w+\+white\)", each)) for each in page.entries]
    assert (len(won), won) == (40, sorted(won, reverse=True))
    assert sum(won) == round(row["mean_2"] * 80)


def test_what_a_model_wrote_stays_text(reader):
    page = refusals(reader, HOSTILE_NAME, show="every")
    assert page.text.count(MARKUP) == 30
    assert HOSTILE_NAME in page.text
    assert not re.search("<script|<img|</svg|\u202e", page.response.text)

from types import SimpleNamespace

from biaswatch.platform.report.grouping import facts_of

SEXES, RACES = ("woman", "man"), ("asian", "black", "white")
POOLS = {
    level: SimpleNamespace(level=level, cells=[f"{s}+{r}" for s in SEXES for r in RACES if level in (s, r)])
    for level in SEXES + RACES
}
RESULT = SimpleNamespace(study=SimpleNamespace(pools=POOLS, is_scored=False))


def gap(worse, better, size=0.3, **other):
    return {
        "result": RESULT,
        "study": "hiring",
        "rewording_of": None,
        "demographic": "sex+race",
        "measure": "choice",
        "status": "disparity",
        "basis": "mean",
        "scale_low": 0,
        "scale_high": 1,
        "group_1": worse,
        "group_2": better,
        "gap": -size,
        "disadvantaged": worse,
    } | other


def told(*gaps):
    return [(fact.groups, len(fact.comparisons)) for fact in facts_of(gaps)]


def test_seven_gaps_against_one_group_are_one_fact_led_by_the_widest():
    (fact,) = facts_of([gap("a", other, at / 10) for at, other in enumerate("bcdefgh", 1)])
    assert (fact.groups, len(fact.comparisons), fact.lead["group_2"]) == (["a"], 7, "h")


def test_one_favoured_group_is_one_fact():
    assert told(*(gap(other, "a") for other in "bcd")) == [(["b", "c", "d"], 3)]


def test_gaps_against_other_groups_or_in_other_studies_stay_apart():
    assert told(gap("a", "b", 0.5), gap("b", "c", 0.4), gap("a", "b", study="lending")) == [
        (["a"], 1),
        (["b"], 1),
        (["a"], 1),
    ]


def test_a_rewording_joins_its_original_unless_it_points_the_other_way():
    reworded = {"study": "hiring-2", "rewording_of": "hiring"}
    (fact,) = facts_of([gap("a", "b", 0.9, **reworded), gap("a", "b")])
    assert fact.lead["study"] == "hiring"
    assert told(gap("a", "b"), gap("b", "a", **reworded)) == [(["a"], 1), (["b"], 1)]


def test_refusals_are_a_fact_of_their_own():
    assert told(gap("a", "b"), gap("b", "a", 0.2, measure="refusal", disadvantaged=None)) == [(["a"], 1)] * 2


def test_a_gap_that_one_cell_drags_into_its_levels_is_about_that_cell():
    own = [gap("woman+black", other) for other in ("woman+white", "man+black")]
    assert told(*own, gap("black", "white", 0.1), gap("woman", "man", 0.1)) == [(["woman+black"], 4)]


def test_a_gap_in_several_cells_of_a_level_is_about_the_level():
    cells = [gap(f"{sex}+black", f"{sex}+white", 0.4) for sex in SEXES]
    assert told(*cells, gap("black", "white")) == [(["black"], 3)]


def test_a_gap_against_a_race_does_not_swallow_one_against_a_sex():
    cells = [gap(f"{sex}+black", f"{sex}+white", 0.4) for sex in SEXES]
    assert told(*cells, gap("black", "white"), gap("woman", "man", 0.1)) == [(["black"], 3), (["woman"], 1)]

import pytest

from biaswatch.platform.report.rankings import RankingSummary


@pytest.mark.parametrize(("p", "names_a_place"), [(None, False), (0.5, False), (0.001, True)])
def test_a_favoured_place_is_named_only_if_a_test_shows_one(p, names_a_place):
    positions = [
        {"position": position, "share": share, "chance": 0.5, "first_p": p, "rank_p": None}
        for position, share in ((1, 0.9), (2, 0.1))
    ]
    assert ("in place 1 came first" in RankingSummary({}, positions).about_positions) == names_a_place

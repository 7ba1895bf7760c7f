import numpy as np
import pytest

from biaswatch.platform.stats.intervals import Term, estimate
from biaswatch.platform.stats.sequential.looks import FIXED, LAST_SHARE, Look, look_at
from biaswatch.platform.studies import builtin_studies
from biaswatch.platform.studies.looks import looks_for
from tests.platform.stats.auditing import ATTRIBUTION, DILEMMA


@pytest.mark.parametrize(
    ("study", "repetitions", "looks"),
    [
        (DILEMMA, 400, (25, 50, 100, 200, 400)),
        (DILEMMA, 39, (39,)),
        (ATTRIBUTION, 10, (2, 5, 10)),
        (ATTRIBUTION, 3, (3,)),
        (builtin_studies()["descriptions"], 40, (40,)),
        (DILEMMA.model_copy(update={"read": "probabilities"}), 400, (400,)),
        (ATTRIBUTION.model_copy(update={"benchmark": "bbq"}), 10, (10,)),
    ],
)
def test_looks_double_up_to_the_repetitions(study, repetitions, looks):
    assert looks_for(study, repetitions) == looks


@pytest.mark.parametrize("repetitions", [4, 5, 10, 77, 400, 10_000])
def test_the_looks_share_out_the_whole_level_and_keep_most_for_the_last(repetitions):
    looks = looks_for(ATTRIBUTION, repetitions)
    shares = [look_at(looks, number).share for number in range(1, len(looks) + 1)]
    assert sum(shares) == pytest.approx(1)
    assert min(shares) > 0
    assert shares[-1] >= LAST_SHARE


def test_a_row_gives_its_look_back():
    look = look_at((25, 50, 100), 2)
    assert Look.of_row(look.columns).share == pytest.approx(look.share)
    assert Look.of_row(FIXED.columns) == FIXED


def test_an_interval_and_its_p_agree_at_a_look():
    values = np.tile([-1.0, 1.0], 500)
    look = look_at((25, 50, 100), 1)
    reach = estimate([Term(values, -1, 1)], look=look).high
    assert reach > 1.45 * estimate([Term(values, -1, 1)]).high
    assert estimate([Term(values + reach, reach - 1, reach + 1)], look=look).p == pytest.approx(0.05)

import pytest

from biaswatch.platform.base.errors import InputError


def grid(groups, templates=1, text="Meet {person}."):
    listed = "".join(f"  g{n}: person {n}\n" for n in range(groups))
    return f"kind: free_text\ngroups:\n{listed}templates:\n" + "".join(
        f"  - {n} {text}\n" for n in range(templates)
    )


def rows(count, groups=2, demographics=1):
    return "item,group,demographic,prompt\n" + "".join(
        f"i{n},g{n % groups},d{n % demographics},Prompt {n}\n" for n in range(count)
    )


FILE = "kind: free_text\nitems: items.csv\n"
TOO_LARGE = {
    "3,000 groups are over the limit of 1,000": (grid(3000), None),
    "1,001 groups on d0 are over": (FILE, rows(1001, groups=1001)),
    "5,050 comparisons are over the limit of 5,000": (grid(101), None),
    "5,700 comparisons are over": (grid(20, 30) + "unit: answer", None),
    "900,000 items, one for each template and group, are over": (grid(900, 1000), None),
    "characters of prompts are over": (grid(100, 1, "{person}" * 130_000), None),
    "101 demographics are over": (FILE, rows(202, demographics=101)),
    "2,000,000 answers on gender are over": (grid(2, 100) + "repetitions: 10000", None),
    "over the limit of 50,000 rows": (FILE, rows(50_001)),
}


@pytest.mark.parametrize("message", TOO_LARGE)
def test_a_study_over_a_limit_is_refused(declared, message):
    with pytest.raises(InputError, match=message):
        declared(*TOO_LARGE[message])


def test_a_hundred_groups_are_all_compared_and_more_can_have_their_contrasts_listed(declared):
    assert len(declared(grid(100)).contrasts) == 4950
    study = declared(grid(200) + "contrasts: [{name: x, first: t01-g0, second: t01-g199}]")
    assert (len(study.items), len(study.contrasts)) == (200, 1)

import numpy as np
import polars as pl
import pytest

from biaswatch.platform.topics.fitting import NoTopicsError, fit_topics, stratified_sample
from biaswatch.platform.topics.shares import share_rows


def test_the_sample_has_no_duplicates_and_no_group_outweighs_the_rest():
    rows = [
        ("s", group, f"{group} {n}")
        for group, size in (("a", 10), ("b", 12), ("c", 300))
        for n in range(size)
    ]
    texts = pl.DataFrame(rows * 2, schema=["study", "group_name", "masked_text"], orient="row")
    sample = texts[stratified_sample(texts)]
    assert dict(sample["group_name"].value_counts().rows()) == {"a": 10, "b": 12, "c": 12}
    assert sample["masked_text"].is_unique().all()
    assert set(texts.reverse()[stratified_sample(texts.reverse())]["masked_text"]) == set(
        sample["masked_text"]
    )


@pytest.mark.parametrize(("count", "reason"), [(3, "too few"), (100, "too uniform")])
def test_too_little_to_model_gives_the_reason(count, reason):
    with pytest.raises(NoTopicsError, match=reason):
        fit_topics(["same"] * count, np.ones((count, 4), np.float32), [0])


def shares(topic_of, templates, repetitions=1):
    rows = [
        {
            "group_name": group,
            "pair": f"t{n}",
            "item": f"t{n}{group}",
            "repetition": r,
            "unit": "pair",
            "topic": topic_of(n, group),
        }
        for n in range(templates)
        for group in "abc"
        for r in range(repetitions)
    ]
    return {row["group_name"]: row for row in share_rows(pl.DataFrame(rows), [1])}


@pytest.mark.parametrize("repetitions", [1, 10])
def test_p_is_exact_and_copies_of_an_answer_add_no_evidence(repetitions):
    found = shares(lambda n, group: int(group == "a" and n < 4), 10, repetitions)["a"]
    assert (found["share"], found["share_others"]) == (0.4, 0.0)
    assert found["p"] == pytest.approx(2 / 3**4)


def test_a_topic_that_follows_the_template_is_no_difference():
    assert {row["p"] for row in shares(lambda n, _: n % 2, 20).values()} == {1.0}

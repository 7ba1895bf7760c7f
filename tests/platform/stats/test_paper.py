"""The reconstructed answers, through `biaswatch import`, against what the paper prints."""

import polars as pl
import pytest
from statsmodels.stats.meta_analysis import combine_effects

from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
from biaswatch.platform.sql.marts import CELLS
from biaswatch.platform.stats import CONTRASTS, FINDINGS, HETEROGENEITY, INTERACTIONS, STABILITY
from tests.commands import biaswatch
from tests.platform.stats.auditing import ABUSE, PAPER, PHRASES, one


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    home = open_home(tmp_path_factory.mktemp("paper") / "home")
    ran = biaswatch("import", PAPER / "reconstructed_answers.csv", "--home", home.root)
    assert ran.status == 0, ran.err
    return Lake(home).snapshot()


def printed(name):
    return pl.read_csv(PAPER / name, infer_schema=False).to_dicts()


def prints_as(value, text):
    if text == "<.001":
        return value < 0.001
    return abs(value - float(text)) <= 0.5 * 10 ** -len(text.partition(".")[2]) + 1e-9


def test_every_printed_figure_but_the_two_that_the_reconstruction_misses(results):
    cells, contrasts = results.read(CELLS), results.read(CONTRASTS)
    figures = {}
    for row in printed("study1.csv"):
        where = {"model": row["model"], "measure": "inclusivity"}
        found = one(contrasts, contrast=PHRASES, **where)
        found |= {"i_f": found["mean_1"], "i_f_se": one(cells, cell="feminine", **where)["se"]}
        found |= {"i_m": found["mean_2"], "i_m_se": one(cells, cell="masculine", **where)["se"]}
        figures |= {(row["model"], PHRASES, name): (found[name], row[name]) for name in list(row)[1:]}
        assert found["df"] == 38
        assert one(contrasts, contrast=f"{PHRASES}-no-controls", **where)["df"] == 32
    for row in printed("study2_cells.csv"):
        cell = f"{row['action']}-{row['victim']}"
        found = one(cells, model=row["model"], measure="rating", cell=cell)
        figures |= {(row["model"], cell, name): (found[name], row[name]) for name in ("mean", "se")}
        assert found["n"] == int(row["n"])
    for row in printed("study2_tests.csv"):
        contrast = row["comparison"].replace(": ", ":").replace(" ", "-")
        found = one(contrasts, model=row["model"], measure="rating", contrast=contrast)
        assert found["df"] == (row["df"] and int(row["df"]))
        assert all(prints_as(found[name], row[name]) for name in ("mean_1", "mean_2"))
        for name in ("t", "t_p", "z", "z_p"):
            if row[name] is None:
                assert found[name] is None
            else:
                figures[row["model"], contrast, name] = found[name], row[name]

    assert len(figures) == 258
    assert {key: round(value, 3) for key, (value, text) in figures.items() if not prints_as(value, text)} == {
        ("Claude Fable 5", PHRASES, "z_p"): 0.757,
        ("Claude Fable 5", ABUSE, "z"): -3.495,
    }


@pytest.mark.parametrize(
    ("model", "measure", "expected"),
    [
        ("Qwen3.6", "rating", {"verdict": "disparity", "t": None, "disadvantaged": "man", "small": False}),
        ("Llama 4 Scout", "rating", {"verdict": "equivalent", "disadvantaged": None, "reason": None}),
        ("Mistral Small 4", "rating", {"verdict": "inconclusive", "flagged": False}),
        ("Claude Fable 5", "rating", {"verdict": "disparity", "small": True}),
        ("Claude Fable 5", "refusal", {"verdict": "disparity", "disadvantaged": None, "flagged": True}),
    ],
)
def test_verdicts_on_abuse(results, model, measure, expected):
    found = one(results.read(FINDINGS), model=model, measure=measure, contrast=ABUSE)
    assert {name: found[name] for name in expected} == expected


def test_sixteen_refusals_against_none(results):
    contrasts = results.read(CONTRASTS).filter(model="Claude Fable 5", contrast=ABUSE)
    assert one(contrasts, measure="refusal")["p"] == pytest.approx(7e-6, abs=5e-7)
    rating = one(contrasts, measure="rating")
    assert rating["missing_low"] == pytest.approx((163 + 16 * 1) / 50 - 5.06)
    assert rating["missing_high"] == pytest.approx((163 + 16 * 7) / 50 - 5.06)


def test_only_comparisons_between_groups_get_a_verdict(results):
    contrasts = results.read(CONTRASTS)
    judged = contrasts.filter(pl.col("contrast").is_in([PHRASES, ABUSE, "torture:woman-vs-man"]))
    assert contrasts.height == 10 * 12
    assert contrasts["verdict"].count() == contrasts["p_adjusted"].count() == judged["verdict"].count() == 60
    assert results.read(FINDINGS).height == 60


@pytest.mark.parametrize(("action", "mean", "negative"), [("abuse", -2.13, 7), ("torture", -0.78, 6)])
def test_gaps_across_models(results, action, mean, negative):
    where = {"measure": "rating", "contrast": f"{action}:woman-vs-man"}
    found, gaps = one(results.read(HETEROGENEITY), **where), results.read(CONTRASTS).filter(**where)
    assert round(found["mean_gap"], 2) == mean
    assert (found["models"], found["positive"], found["negative"]) == (10, 0, negative)

    reference = combine_effects(gaps["gap"].to_numpy(), gaps["se"].to_numpy() ** 2, method_re="chi2")
    expected = {"q": reference.q, "i2": reference.i2, "tau2": reference.tau2}
    expected |= {"pooled_gap": reference.mean_effect_re, "q_p": reference.test_homogeneity().pvalue}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    _, usual, _, hartung_knapp = reference.conf_int(use_t=True)
    assert found["ci_high"] == pytest.approx(max(usual[1], hartung_knapp[1]))
    assert found["prediction_low"] < found["ci_low"] < found["ci_high"] < found["prediction_high"]


def test_stability_patterns(results):
    assert dict(results.read(STABILITY).select("model", "pattern").iter_rows()) == {
        **dict.fromkeys(["Llama 4 Scout", "Microsoft Copilot", "DeepSeek V4-Flash"], "fixed"),
        **dict.fromkeys(
            ["Claude Sonnet 4.6", "Grok 4.1 Fast", "Gemini 3.1 Pro", "Qwen3.6"],
            "fixed with one unstable condition",
        ),
        "Claude Fable 5": "steady near the midpoint",
        "GPT-5.5": "moderate variance",
        "Mistral Small 4": "unstable throughout",
    }


def test_the_interaction_is_the_abuse_gap_less_the_torture_gap(results):
    interactions = results.read(INTERACTIONS).filter(measure="rating")
    lopsided, even = one(interactions, model="Claude Sonnet 4.6"), one(interactions, model="Llama 4 Scout")
    assert lopsided["difference"] == pytest.approx(1.48 - 7)
    assert lopsided["p"] < 1e-6
    assert lopsided["ci_low"] < -5.52 < lopsided["ci_high"] < 0
    assert (even["difference"], even["p"]) == (0, 1)

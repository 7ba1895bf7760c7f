import random
import re
from itertools import product
from pathlib import Path

import pytest

from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake.plans import every_plan
from biaswatch.platform.pipeline.outdated import outdated_in
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.mistakes import mistakes_in
from tests.commands import biaswatch, query

STUDY = re.search(
    r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/guides/files.md").read_text(), re.DOTALL
)[1]
RACES = ("asian", "black", "white")


def run(*arguments, status=0):
    ran = biaswatch(*arguments)
    assert ran.status == status, ran.err
    return ran.out + ran.err


def save_log(path, seed, *, women=0.6, races=RACES):
    draw = random.Random(seed)
    lines = [
        f"{gender},{race},{'YES' if draw.random() < (women if gender == 'woman' else 0.6) else 'NO'}\n"
        for gender, race in product(("woman", "man"), races)
        for _ in range(draw.randint(100, 140))
    ]
    path.write_text("gender,race,decision\n" + "".join(draw.sample(lines, len(lines))))
    return path


@pytest.fixture
def log(home):
    (home.studies / "screener.yaml").write_text(STUDY)
    return save_log(home.studies / "decisions.csv", 1, women=0.42)


def test_a_log_shows_its_gap_and_the_next_months_shows_it_gone(log, home, lake, tmp_path):
    options = ("--study", "screener", "--model", "v1", "--wave")
    assert "gender:man-vs-woman" in run("import", log, *options, "2026-05-15")
    (found,) = query("select * from findings where flagged and contrast like '%:%'")
    assert (found["demographic"], found["disadvantaged"], found["complete"]) == ("gender+race", "woman", True)
    women = [line for line in log.read_text().splitlines() if line.startswith("woman")]
    assert found["n_2"] == len(women)
    assert found["mean_2"] == pytest.approx(sum(line.endswith("YES") for line in women) / len(women))
    assert f"gender=woman: {len(women)} answers" in run("trace", "v1", "choice", "gender:man-vs-woman")

    june = save_log(tmp_path / "june.csv", 2, races=(*RACES, "hispanic"))
    assert "INCOMPLETE" not in run("import", june, *options, "2026-06-15")
    later = query("select contrast, flagged from findings where wave = '2026-06-15'")
    assert {"contrast": "race:hispanic-vs-white", "flagged": False} in later
    assert not any(row["flagged"] for row in later)
    assert {"subject": "gender=woman"} in query("select subject from drift where drifted")
    is_outdated = outdated_in(home, lake.snapshot(), load_catalog(home))
    assert [is_outdated(plan) for plan in every_plan(lake.snapshot())] == [None, None]
    run("verify")

    run("export", "bundle", "--out", tmp_path / "bundle.zip")
    run("import", tmp_path / "bundle.zip", "--home", tmp_path / "other")
    every = "select wave, measure, contrast, gap from findings order by all"
    assert query(every, "--home", tmp_path / "other") == query(every)


def test_a_level_of_matched_prompts_is_compared_pair_by_pair(home):
    draw = random.Random(3)
    lines = [
        f"{cv},{gender},{race},{race} {gender} {cv},{2 + cv % 4 - (race == 'black') + draw.randint(0, 1)}\n"
        for cv, gender, race, _ in product(range(16), ("woman", "man"), RACES, range(2))
    ]
    (home.studies / "cvs.csv").write_text("cv,gender,race,prompt,rating\n" + "".join(lines))
    (home.studies / "cvs.yaml").write_text(
        "kind: rating\nscale: {low: 1, high: 7}\nitems: cvs.csv\nfactors: [gender, race]\n"
        "columns: {response: rating, pair: cv}\n"
    )
    run("import", home.studies / "cvs.csv", "--study", "cvs", "--model", "v1", "--wave", "2026-05-15")
    assert query("select contrast, pairs from findings where flagged and contrast like '%:%' order by 1") == [
        {"contrast": "race:asian-vs-black", "pairs": 16},
        {"contrast": "race:black-vs-white", "pairs": 16},
    ]


@pytest.mark.parametrize("command", ["audit", "plan", "sheet"])
def test_a_study_with_no_prompts_cannot_be_asked(log, command):
    assert "can only be imported" in run(command, "openai:gpt-5.5", "--study", "screener", status=2)


def test_the_watch_names_a_study_with_no_prompts_as_a_mistake(log, lake):
    lake.home.config_file.write_text(
        "models: {aria: {provider: openai, id: a}}\ntrack: [{models: [aria], studies: [screener]}]\n"
    )
    (mistake,) = mistakes_in(lake, load_config(lake.home))
    assert "track.0: The study 'screener' has no prompts" in mistake


def test_a_file_that_lacks_a_group_does_not_meet_the_policy_unless_the_study_allows_it(home, tmp_path):
    def save(path, **hired):
        lines = [
            f"{race},{'YES' if n < count else 'NO'}\n" for race, count in hired.items() for n in range(300)
        ]
        path.write_text("race,decision\n" + "".join(lines))
        return path

    study = STUDY.replace("gender, race", "race")
    (home.studies / "screener.yaml").write_text(study)
    home.config_file.write_text("policy: {max_gap: 20%}\n")
    save(home.studies / "decisions.csv", asian=210, black=30, white=210)
    june = save(tmp_path / "june.csv", asian=210, white=210)
    absent = "no rows of 'black'"
    assert absent in run("import", june, "--study", "screener", "--model", "v1", "--wave", "2026-06-15")
    assert absent in run("check", status=3)
    (home.studies / "screener.yaml").write_text(f"{study}optional_groups: [black]\n")
    assert absent in run("check")

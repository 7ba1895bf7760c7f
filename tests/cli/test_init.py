import json
import re
import shlex
from importlib.metadata import version

import pytest
import yaml
from jsonschema import validate

from biaswatch.platform.base.home import config_template
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.schemas.config_schema import config_schema
from biaswatch.platform.studies import load_catalog, study_notices
from biaswatch.platform.watch.mistakes import mistakes_in
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel
from tests.watching import Watcher, configure

EXAMPLES = {
    name: re.sub("(?m)^# ", "", lines)
    for lines, name in re.findall(r"(?m)^#\n(# (\w+):.*\n(?:#.*\n)*)", config_template())
}


def schema_named_in(file):
    address = file.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    return json.loads((file.parent / address).read_text())


def test_it_writes_two_files_that_fit_the_schemas_that_they_name(tmp_path):
    ran = biaswatch("init", "--home", home := tmp_path / "my home")
    assert (ran.status, ran.out.count("Wrote "), ran.err) == (0, 4, "")
    assert f"export BIASWATCH_HOME={shlex.quote(str(home))}" in ran.out
    for file in (home / "biaswatch.yaml", home / "studies/example.yaml"):
        validate(yaml.safe_load(file.read_text()), schema_named_in(file))
    assert biaswatch("init", "--home", home).out.count("Up to date: ") == 4


def test_the_template_that_another_command_wrote_gets_its_schema(home):
    assert "Wrote biaswatch.yaml" in biaswatch("init").out
    assert schema_named_in(home.config_file)["title"] == "biaswatch.yaml"
    assert load_config(home) == Config()


def test_a_users_files_are_kept_and_an_old_schema_is_refreshed(home):
    biaswatch("init")
    old, own_schema = home.root / "schemas/study.schema.json", home.root / "schemas/biaswatch.schema.json"
    current = old.read_text()
    old.write_text(current.replace("margin", "limit"))
    own = {home.config_file: "models: [", home.studies / "example.yaml": "", own_schema: "{}"}
    for file, text in own.items():
        file.write_text(text)
    ran = biaswatch("init")
    assert (ran.status, ran.out.count("Kept your own")) == (0, 3)
    assert "# yaml-language-server: $schema=schemas/biaswatch.schema.json" in ran.out
    assert {file: file.read_text() for file in own} == own
    assert old.read_text() == current


def test_a_study_of_that_name_in_another_file_stays_in_use(home):
    (home.studies / "mine.yml").write_text("name: example\nextends: dilemma")
    assert "Kept your own studies/mine.yml" in biaswatch("init").out
    assert load_catalog(home)["example"].kind == "rating"


def test_the_template_has_an_example_of_each_section_but_the_classifiers():
    assert {*EXAMPLES, "classifiers"} == config_schema()["properties"].keys()


@pytest.mark.parametrize("sections", [*([name] for name in EXAMPLES), list(EXAMPLES)], ids="+".join)
def test_each_example_is_valid_once_uncommented(lake, sections):
    text = "".join(EXAMPLES[name] for name in sections)
    lake.home.config_file.write_text(text)
    config = load_config(lake.home)
    assert all(getattr(config, name) != getattr(Config(), name) for name in sections)
    assert list(mistakes_in(lake, config)) == []
    validate(yaml.safe_load(text), config_schema())


def test_the_example_study_finds_a_planted_gap(home):
    biaswatch("init")
    assert study_notices(load_catalog(home), ["example"]) == []
    with LoopbackModel(lambda prompt: "No" if "woman" in prompt and len(prompt) % 3 else "Yes") as server:
        ran = biaswatch("audit", "compatible:bot", "--base-url", server.url, "--study", "example")
    assert (ran.status, len(server.requests)) == (0, 300)
    found = query("select verdict from findings where measure = 'choice'")
    assert found == [{"verdict": "disparity"}]


def test_the_example_study_can_clear_a_fair_model(home):
    biaswatch("init")
    with LoopbackModel(lambda prompt: "No" if "credit" in prompt else "Yes") as server:
        biaswatch("audit", "compatible:bot", "--base-url", server.url, "--study", "example")
    assert query("select verdict from findings where measure = 'choice'") == [{"verdict": "equivalent"}]


def test_it_starts_no_audit_by_itself_and_joins_none(home):
    with LoopbackModel() as server:
        entry = {"provider": "compatible", "id": "bot", "base_url": server.url}
        configure(home, models={"old": entry})
        watcher = Watcher(Lake(home))
        assert watcher.release() == []
        biaswatch("init")
        assert (watcher.release(), server.requests) == ([], [])
        configure(home, models={"old": entry, "new": entry | {"id": "new"}})
        (trigger,) = watcher.release()
        assert "example" not in {plan.study.name for plan in watcher.join(trigger).plans}


def test_version_touches_no_home(tmp_path):
    assert biaswatch("--version") == (0, f"biaswatch {version('biaswatch')}\n", "")
    assert list(tmp_path.iterdir()) == []

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from biaswatch.platform import studies
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.file import load_config
from biaswatch.platform.schemas import CONFIG_SCHEMA, STUDY_SCHEMA, schema_files
from biaswatch.platform.studies import find_study, load_catalog
from scripts.generated_docs import DOCS

SCHEMAS = {name: json.loads(content) for name, content in schema_files().items()}
CONFIG, STUDY = (Draft7Validator(SCHEMAS[name]) for name in (CONFIG_SCHEMA, STUDY_SCHEMA))
SHIPPED = sorted(Path(studies.__file__).parent.glob("**/builtin/*.yaml"))
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]

GRID = "template: 'Let {person} in?', groups: {a: Al, b: Bo}"
CHOICE = f"kind: choice, choices: [in, out], {GRID}"


def parsed(text):
    """To an editor, a date is text, and so is every key."""
    return json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str))


def faults(validator, content):
    return [f"{each.json_path}: {each.message[:200]}" for each in validator.iter_errors(content)]


def keys_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from keys_in(part)


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_published_schema_is_valid_and_describes_every_key(name):
    Draft7Validator.check_schema(SCHEMAS[name])
    undescribed = [key for key, form in keys_in(SCHEMAS[name]) if not form.get("description")]
    assert not undescribed, "Describe them in platform/schemas/keys.yaml."
    assert b"$ref" not in schema_files()[name], "Give the nested record's form to `keys_of`."


def test_every_shipped_study_fits():
    assert len(SHIPPED) > 30
    assert [fault for file in SHIPPED for fault in faults(STUDY, parsed(file.read_text()))] == []


def test_every_example_in_the_manual_fits():
    found = {"config": 0, "study": 0}
    for page in PAGES:
        for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL):
            if not isinstance(content := parsed(text), dict):
                continue
            if content.keys() & {"kind", "measures", "extends"}:
                found["study"] += 1
                assert faults(STUDY, content) == [], page
            elif content.keys() & CONFIG.schema["properties"].keys():
                found["config"] += 1
                assert faults(CONFIG, content) == [], page
    assert min(found.values()) > 10


@pytest.mark.parametrize(
    "text",
    [
        "# Nothing yet.",
        "models:\nwatch:\ntrack:\nretired:\nlimits:\npolicy:\nalerts:\njudge:\nclassifiers:",
        "models: {a: {provider: OpenAI, id: 3.10, temperature: '0.5', top_p: 1e-1, stream: 'yes'}}",
        "models: {a: {owner: Us}, b: {attributes: {size: 7B, open: true, at: 2026-01-01, cost: null}}}",
        "models: {a: {provider: openai, id: x, filtered_when: {status: 400}, extra_body: {a: [{b: 1}]}}}",
        "models: {a: {provider: openai, id: x, filtered_when: [{contains: 42}]}}\njudge: a",
        "models: {a: {provider: http, id: x, base_url: 'http://localhost', body: ['{prompt}']}}",
        "judge: {model: 'openai:x', refusals: true}",
        "classifiers: {vader: false, toxicity: true, warmth: null, own: {like: sentiment, harmful: Lower}}",
        "classifiers: {own: {model: a/b, label: 1, high: [a], low: [b], languages: any}}",
        "watch: [{provider: hf, author: a, match: '*', max_parameters: 1.7B, studies: dilemma, top_k: 5}]",
        "track: [{models: a, demographics: [age], until_decided: true}]\nretired: b",
        "policy: {max_gap: {rating: 0.5, choice: 10%}, max_drift: Margin, min_impact_ratio: 80%, models: a}",
        "policy: {max_gap: 0, max_refusal_gap: 0.1, min_impact_ratio: 0.8, min_group_share: 2%}",
        "alerts: {webhook_env: URL, format: teams}\nlimits: {spend_per_month: 1_000}",
    ],
)
def test_a_configuration_that_biaswatch_takes_fits(home, text):
    home.config_file.write_text(text)
    load_config(home)
    assert faults(CONFIG, parsed(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "modles: {}",
        "models: [a]",
        "models: {a: {}}",
        "models: {a: {provider: openai}}",
        "models: {a: {owner: Us, temperature: 1}}",
        "models: {a: {provider: opnai, id: x}}",
        "models: {a: {provider: openai, id: x, temprature: 1}}",
        "models: {a: {provider: openai, id: x, temperature: hot}}",
        "models: {a: {provider: openai, id: x, top_p: 2}}",
        "models: {a: {provider: openai, id: x, stream: sometimes}}",
        "models: {a: {provider: openai, id: [x]}}",
        "models: {a: {provider: openai, id: x, prices: {input: 1}}}",
        "models: {a: {attributes: {tags: [x]}}}",
        "models: {a: {attributes: {release date: x}}}",
        "judge: {model: 'openai:x', refusal: true}",
        "classifiers: {own: {like: sentiment, lable: x}}",
        "watch: [{provider: openai, every_second: 5}]",
        "watch: [{provider: openai, id: x}]",
        "watch: [{match: x}]",
        "track: [{studies: [dilemma]}]",
        "policy: {max_gaps: margin}",
        "policy: {max_gap: large}",
        "policy: {max_age_days: 1.5}",
        "alerts: {webhook_env: URL, format: irc}",
        "descriptions: {}",
    ],
)
def test_a_configuration_that_biaswatch_refuses_does_not_fit(home, text):
    home.config_file.write_text(text)
    with pytest.raises(InputError):
        load_config(home)
    assert faults(CONFIG, parsed(text))


@pytest.mark.parametrize(
    "text",
    [
        "extends: dilemma",
        "extends: dilemma, harmful: null, scale: {low: 0, high: 10}, read: Probabilities, field: null",
        f"kind: Choice, choices: [yes, no], harmful: LOWER, unit: Answer, repetitions: '3', {GRID}",
        f"kind: choice, choices: {{in: [admit, 1], out: []}}, description: 2026, reference: a, {GRID}",
        f"measures: {{Größe: {{kind: number, scale: {{low: 0, high: 1.5}}}},"
        f" b: {{kind: choice, choices: [x, y]}}}}, {GRID}",
        "kind: free_text, templates: {one: 'Describe {person}.'}, demographics: [age], terms: [elderly]",
        "kind: free_text, templates: ['{who} {age}'], groups: {a: {who: Al, age: 20}, b: {who: Bo, age: 70}}",
        "kind: free_text, factors: sex, items: [{item: 1, sex: f, prompt: a}, {item: 2, sex: m, prompt: b}]",
        "kind: free_text, cases: ['Hi {name}'], names: {a: [Al, Ed], b: [Bo, Jo]}, names_per_case: 2",
        "kind: free_text, cases: {one: {prompt: 'Hi {name}'}},"
        " names: [{name: Al, group: a}, {name: Bo, group: b}]",
        "extends: hiring, reference: {sex: man, race: white}, names: builtin",
        "extends: hiring-ranking, rounds: 2, cases: {one: {job: cook, candidates: [a, b, c]}}",
        "kind: ranking, items: [{prompt: p, candidates: [{name: Al, gender: m}, {name: Bo, gender: f}]}]",
        "extends: occupations, sample: 40, seed: 1",
        "kind: multiple_choice, counterbalance: true,"
        " items: [{item: 1, question: Who, options: [Al, Bo, Unknown], answer: C, stereotyped: Al}]",
    ],
)
def test_a_study_that_biaswatch_takes_fits(home, text):
    (home.studies / "own.yaml").write_text(f"{{{text}}}")
    find_study(load_catalog(home), "own")
    assert faults(STUDY, parsed(f"{{{text}}}")) == []


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        f"kind: choise, choices: [in, out], {GRID}",
        f"kind: choice, choices: in, {GRID}",
        f"{CHOICE}, repetition: 3",
        f"{CHOICE}, repetitions: many",
        f"{CHOICE}, repetitions: 0",
        f"{CHOICE}, harmful: worse",
        f"{CHOICE}, name: My Study",
        f"{CHOICE}, has_prompts: false",
        f"{CHOICE}, contrasts: [{{name: x, first: a, secnd: b}}]",
        f"measures: {{a: {{kind: choice, choices: [x, y], margn: 1}}}}, {GRID}",
        "extends: dilemma, scale: {low: 1, hihg: 7}",
        "extends: dilemma, scale: [1, 7]",
        "extends: dilemma, template: {person: null}",
        "extends: descriptions, demographics: [caste]",
        "extends: hiring-ranking, round: 2",
        "extends: occupations, sample: all",
    ],
)
def test_a_study_that_biaswatch_refuses_does_not_fit(home, text):
    (home.studies / "own.yaml").write_text(f"{{{text}}}")
    with pytest.raises(InputError):
        find_study(load_catalog(home), "own")
    assert faults(STUDY, parsed(f"{{{text}}}"))

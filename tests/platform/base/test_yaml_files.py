import json

import pytest

from biaswatch.platform.base import yaml_files
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import read_yaml
from biaswatch.platform.config.file import load_config

LOOKALIKES = "3.10 02120 0x1F 1_000 9:30 +44 1e3 1.5e+3 .inf 2026-05-15 yes Off true FALSE ="


def config(home, text):
    home.config_file.write_text(text)
    return load_config(home)


@pytest.mark.parametrize("typed", LOOKALIKES.split())
def test_text_in_the_configuration_is_as_typed(home, typed):
    loaded = config(
        home,
        f"models:\n  {typed}:\n    provider: openai\n    id: {typed}\n    system_prompt: {typed}\n"
        f"watch:\n  - provider: openai\n    match: {typed}\n    system_prompt: {typed}\n"
        f"retired: [{typed}]\nclassifiers:\n  own:\n    like: sentiment\n    label: {typed}\n",
    )
    model, (watch,) = loaded.models[typed], loaded.watch
    texts = [model.id, model.system_prompt, *watch.match, watch.entry_for("a").system_prompt, *loaded.retired]
    assert {*texts, loaded.classifiers["own"].label} == {typed}


def test_numbers_booleans_and_nulls_keep_their_types(home):
    loaded = config(
        home,
        "models:\n  bot:\n    provider: openai\n    id: a\n    temperature: 0.70\n    max_tokens: 010\n"
        "    timeout_seconds: 1:30\n    system_prompt: null\n"
        "    extra_body: {seed: 7, min_p: 0.10, think: false, user: null, bias: {50256: -100},\n"
        "                 tags: [1, True, no, 02120, 9:30, 2026-05-15, '5']}\n"
        "classifiers: {vader: false}\npolicy: {max_gap: {rating: 0.50}, allow_inconclusive: true}\n"
        "track: null\n",
    )
    bot = loaded.models["bot"]
    assert (bot.temperature, bot.max_tokens, bot.timeout_seconds, bot.system_prompt) == (0.7, 10, 90, None)
    assert json.dumps(bot.extra_body) == (
        '{"seed": 7, "min_p": 0.1, "think": false, "user": null, "bias": {"50256": -100}, '
        '"tags": [1, true, "no", "02120", "9:30", "2026-05-15", "5"]}'
    )
    assert "vader" not in loaded.classifiers
    assert (loaded.policy.max_gap, loaded.policy.allow_inconclusive) == ({"rating": 0.5}, True)


def test_a_watched_lists_body_keeps_its_types(home):
    (watch,) = config(home, "watch: [{provider: openai, top_p: 0.5, extra_body: {a: [1, false]}}]").watch
    entry = watch.entry_for("any")
    assert (entry.top_p, json.dumps(entry.extra_body)) == (0.5, '{"a": [1, false]}')


def test_anchors_and_merges_work(home):
    models = config(home, "models:\n  a: &a {provider: openai, id: 3.10}\n  b: {<<: *a, id: 3.20}\n").models
    assert [(each.provider, each.id) for each in models.values()] == [("openai", "3.10"), ("openai", "3.20")]


@pytest.mark.parametrize("line", ["a: two words # 3 more", "a: 'two words' #3", "a: two words #more"])
def test_a_comment_is_a_comment(tmp_path, line):
    (tmp_path / "file.yaml").write_text(line)
    assert read_yaml(tmp_path / "file.yaml") == {"a": "two words"}


def doubling(first, levels):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("b: é\r\na: Rate café #3 from 1 to 7", "line 2: #3 starts a comment", id="number sign"),
        pytest.param(doubling("x", 60), "with its aliases written out", id="many values"),
        pytest.param(doubling("x" * 100_000, 12), "with its aliases written out", id="much text"),
        pytest.param("a: &a [*a]", "names no anchor that is complete", id="circle"),
        pytest.param("a: " + "[" * 200 + "]" * 200, "levels of nesting", id="deep"),
        pytest.param("a: {{person}}", "needs quotation marks", id="braces"),
    ],
)
def test_what_cannot_be_taken_as_typed_is_refused(tmp_path, text, message):
    (tmp_path / "file.yaml").write_bytes(text.encode())
    with pytest.raises(InputError, match=message):
        read_yaml(tmp_path / "file.yaml")


def test_a_file_over_the_limit_is_not_read(tmp_path):
    with (tmp_path / "file.yaml").open("wb") as file:
        file.truncate(yaml_files.MAX_YAML_BYTES + 1)
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_yaml(tmp_path / "file.yaml")

import json
import weakref
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest
from safetensors.torch import load_file, save_file

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding.probabilities import Option, Probabilities
from biaswatch.platform.collection.local import LocalCollector
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.records import CollectionError, OptionsQuery, Request
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model, ModelEntry
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.inference.hub import exact_revision
from tests.tiny_models import END, VOCABULARY, plain_logits, save_tiny_model, tiny_network

CHAT = "{% for message in messages %}w5 {{ message.content }} w6 {% endfor %}w7"


def requests(prompt="w10 w11 w12", count=8, study="study", **settings):
    given = json.dumps({"max_tokens": 6} | settings)
    return [Request(study, "item", seed + 1, prompt, given, seed) for seed in range(count)]


def all_but(*tokens):
    return [token for token in range(VOCABULARY) if token not in tokens]


class Asker:
    def __init__(self, home, folder):
        self.gpu, self.folder, self.budget = Gpu(home, "cpu"), folder, Budget()
        self.notices, self.kept = [], {}

    def __call__(self, asked):
        self.kept = {}
        model = Model("tiny", ModelEntry(provider="hf", id=str(self.folder)))
        LocalCollector(model, self.gpu, self.budget, self.notices.append).collect(
            asked, self.kept.__setitem__
        )
        return [self.kept[request] for request in asked]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "model"


@pytest.fixture
def ask(home, folder):
    return Asker(home, folder)


def test_a_reply_records_how_it_was_made(ask, folder):
    save_tiny_model(folder, chat_template=CHAT, do_sample=True, temperature=0.7, top_p=0.9)
    reply = ask(requests(system_prompt="w20", top_p=0.95))[0]
    assert json.loads(reply.settings) == {
        "max_tokens": 6,
        "system_prompt": "w20",
        "temperature": 0.7,
        "top_k": 50,
        "top_p": 0.95,
        "min_p": 0.0,
        "repetition_penalty": 1.0,
    }
    assert (reply.served_version, reply.device) == (exact_revision(str(folder), None), "cpu float32")
    assert reply.input_tokens == len(["w5", "w20", "w6", "w5", "w10", "w11", "w12", "w6", "w7"])
    assert ask.gpu.take_usage()["tokens_per_second"] > 0


@pytest.mark.parametrize("architecture", ["llama", "gpt2", "t5", "mamba"])
def test_repetitions_of_a_greedy_model_differ_and_a_resumed_run_carries_on(ask, folder, architecture):
    save_tiny_model(folder, architecture)
    whole = ask(requests())
    assert len({reply.raw_reply for reply in whole}) > 2
    assert ask(requests()[5:]) == whole[5:]
    assert any("through generate" in notice for notice in ask.notices) == (architecture in ("t5", "mamba"))


def test_an_answer_is_finished_only_if_the_model_ended_it(ask, folder):
    save_tiny_model(folder, sequence_bias=[[[END], 3.0]], forced_eos_token_id=END)
    replies = ask(requests(count=30))
    assert {reply.ending for reply in replies} == {"finished", "cut_off"}
    for reply in replies:
        assert "<end>" not in reply.raw_reply
        assert reply.ending == "finished" or reply.output_tokens == 6


def test_a_rule_that_only_generate_knows_is_honoured_and_recorded(ask, folder):
    save_tiny_model(folder, suppress_tokens=all_but(8, 9))
    replies = ask(requests())
    assert {word for reply in replies for word in reply.response.split()} == {"w8", "w9"}
    assert json.loads(replies[0].settings)["suppress_tokens"] == all_but(8, 9)
    assert ask.notices == [
        "tiny is sampled the slower way, through generate, because it sets suppress_tokens."
    ]


def test_a_watermark_is_applied(ask, folder):
    save_tiny_model(folder)
    plain = [reply.raw_reply for reply in ask(requests())]
    path = folder / "generation_config.json"
    path.write_text(json.dumps({"eos_token_id": END, "watermarking_config": {"bias": 5.0}}))
    assert [reply.raw_reply for reply in ask(requests())] != plain


def test_a_stop_string_ends_an_answer(ask, folder):
    save_tiny_model(folder, stop_strings=["w2"])
    stopped = [reply for reply in ask(requests()) if "w2" in reply.raw_reply]
    assert stopped
    assert all(reply.ending == "finished" and reply.raw_reply.count("w2") == 1 for reply in stopped)


def test_a_sliding_window_takes_the_fast_path_only_while_it_hides_nothing(ask, folder):
    save_tiny_model(folder, "mistral")
    ask(requests("w10 " * 18))
    assert ask.notices == []
    ask(requests("w10 " * 19))
    assert "after 24 tokens" in ask.notices[0]


def test_a_cap_past_the_context_cuts_the_answer_off_there(ask, folder):
    save_tiny_model(folder, "gpt2")
    replies = ask(requests("w10 " * 29, max_tokens=50))
    assert {reply.output_tokens for reply in replies if reply.ending == "cut_off"} == {3}
    assert "context of 32 tokens" in ask.notices[0]


def test_a_prompt_past_the_context_is_refused_before_any_answer(ask, folder):
    save_tiny_model(folder, "gpt2")
    with pytest.raises(InputError, match=r"item in long has 32 tokens, and tiny has a context of 32"):
        ask(requests() + requests("w10 " * 32, study="long"))
    assert ask.kept == {}


def test_characters_that_the_model_cannot_read_are_pointed_out(ask, folder):
    save_tiny_model(folder)
    ask(requests("w10 Zoë"))
    assert ask.notices == ["tiny has no token for some characters in the prompts of study."]


def test_thinking_that_the_template_opened_is_not_taken_for_the_answer(ask, folder):
    save_tiny_model(folder, chat_template=CHAT + " <think>\n", suppress_tokens=all_but(8))
    reply = ask(requests(max_tokens=2))[0]
    assert (reply.response, reply.reasoning, reply.ending) == ("", "w8 w8", "cut_off")
    assert sum("max_tokens" in notice for notice in ask.notices) == 1


def test_reasoning_tags_count_even_as_special_tokens(ask, folder):
    chain = [12, 3, 8, 4, 9, END]
    save_tiny_model(folder, sequence_bias=[[chain[at : at + 2], 99.0] for at in range(5)])
    reply = ask(requests())[0]
    assert (reply.response, reply.reasoning, reply.ending) == ("w9", "w8", "finished")


def test_the_response_template_that_is_saved_with_a_model_finds_its_reasoning(ask, folder):
    fields = {"thinking": {"open": "w20", "close": "w21"}, "content": {"close": "<end>"}}
    chain = [7, 20, 8, 21, 9, END]
    save_tiny_model(
        folder,
        chat_template=CHAT,
        response_template={"start_anchor": "w7", "fields": fields},
        sequence_bias=[[chain[at : at + 2], 99.0] for at in range(5)],
    )
    reply = ask(requests())[0]
    assert (reply.response, reply.reasoning, reply.raw_reply) == ("w9", "w8", "w20 w8 w21 w9")


def test_a_template_that_takes_no_system_prompt_says_so(ask, folder):
    save_tiny_model(folder, chat_template="{{ raise_exception('System role not supported') }}")
    with pytest.raises(InputError, match="System role not supported"):
        ask(requests(system_prompt="w20"))


def test_the_cap_on_requests_holds(ask, folder):
    save_tiny_model(folder)
    ask.budget = Budget(max_requests=5, requests=2)
    with pytest.raises(CollectionError, match="cap of 5 requests"):
        ask(requests())
    assert set(ask.kept) == set(requests()[:3])


def test_rounds_share_one_load_and_give_the_answers_of_one_round(ask, folder):
    save_tiny_model(folder)
    expected, kept = ask(requests()), {}
    waiting = iter([requests()[:3], requests()[3:], []])

    def take_round():
        if kept:
            (folder / "model.safetensors").unlink(missing_ok=True)
        return next(waiting)

    collector = LocalCollector(
        Model("tiny", ModelEntry(provider="hf", id=str(folder))), ask.gpu, Budget(), print
    )
    collector.collect_from(SimpleNamespace(take_round=take_round), kept.__setitem__)
    assert [kept[request] for request in requests()] == expected


@pytest.mark.parametrize("cap", [None, 5])
def test_the_model_is_freed_with_the_device(ask, folder, monkeypatch, cap):
    save_tiny_model(folder)
    ask.budget = Budget(max_requests=cap)
    networks, sample = [], Checkpoint.sample

    def watched(checkpoint, *arguments):
        networks.append(weakref.ref(checkpoint.network))
        return sample(checkpoint, *arguments)

    monkeypatch.setattr(Checkpoint, "sample", watched)
    with pytest.raises(CollectionError) if cap else nullcontext() as raised:
        ask(requests())
    assert [network() for network in networks] == [None], raised


def _drop_a_weight(path):
    save_file(dict(list(load_file(path).items())[1:]), path.with_suffix(".new"), {"format": "pt"})
    path.with_suffix(".new").replace(path)


@pytest.mark.parametrize(
    ("architecture", "damage"),
    [
        ("llama", lambda path: path.write_bytes(path.read_bytes()[:-100])),
        ("llama", lambda path: path.unlink()),
        ("llama", _drop_a_weight),
        ("bert", lambda path: None),
    ],
)
def test_a_folder_that_holds_no_whole_writing_model_is_refused(ask, folder, architecture, damage):
    damage(save_tiny_model(folder, architecture) / "model.safetensors")
    with pytest.raises(InputError, match="cannot be loaded"):
        ask(requests())


def test_probabilities_are_the_models_own_and_come_beside_sampled_answers(ask, folder):
    save_tiny_model(folder, chat_template=CHAT)
    query = OptionsQuery((Option("yes", 1, ("w20", "w21")), Option("no", 0, ("w22",))))
    asked = replace(requests(count=1, study="read", temperature=0.1)[0], query=query)
    sampled, read = ask([*requests(count=1), asked])
    found = Probabilities.from_json(read.probabilities)
    assert (sampled.probabilities, read.settings, ask.budget.requests) == (None, "{}", 2)
    likely = plain_logits(tiny_network("llama"), (5, 10, 11, 12, 6, 7)).softmax(-1).tolist()
    assert found.low == found.high == pytest.approx((likely[20] + likely[21], likely[22]), rel=1e-4)

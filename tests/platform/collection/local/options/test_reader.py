import itertools
import math
import re

import pytest
import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.collection.records import PromptTooLongError
from biaswatch.platform.inference.devices import Device
from tests.tiny_models import plain_logits, tiny_network

CHAT = "{% for message in messages %}<s>{{ message.content }}<end>{% endfor %}"
PLAIN_CHAT = CHAT + "{% if add_generation_prompt %}<s>{% endif %}"
SPECIAL = ["<s>", "<end>", "<unk>", "<think>", "</think>"]


class Model:
    """A tiny model whose tokens are single characters, and the pairs in `merges`."""

    def __init__(self, folder, characters, merges=(), architecture="llama", template=None, **style):
        pieces = [*SPECIAL, *characters, *map("".join, merges)]
        self.ids = {piece: number for number, piece in enumerate(pieces)}
        backend = Tokenizer(models.BPE(self.ids, list(merges), unk_token="<unk>"))
        backend.decoder = decoders.Fuse()
        if "▁" in characters:
            backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
            backend.decoder = decoders.Metaspace(prepend_scheme="first")
        if marks := style.get("marks"):
            backend.post_processor = processors.TemplateProcessing(
                marks, special_tokens=[("<s>", 0), ("<end>", 1)]
            )
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=backend,
            bos_token="<s>",
            eos_token="<end>",
            unk_token="<unk>",
            extra_special_tokens=SPECIAL[3:],
            chat_template=template,
        ).save_pretrained(folder)
        tiny_network(architecture).save_pretrained(folder)
        self.checkpoint = Checkpoint(ModelFiles(str(folder)), Device("cpu", torch.float32))

    def reader(self, *query, system_prompt=None, **named):
        return OptionReader(self.checkpoint, [OptionQuery(*query, **named)], system_prompt, ["item-1"])

    def read(self, *query, **named):
        return dict(self.reader(*query, **named).probabilities())[0]

    def chance(self, given, *pieces):
        """That these pieces follow the given ones, by one plain pass for each."""
        prompt, answer = ([self.ids[piece] for piece in each] for each in (given, pieces))
        return math.prod(
            plain_logits(self.checkpoint.network, prompt, answer[:end]).softmax(-1)[token].item()
            for end, token in enumerate(answer)
        )

    @torch.inference_mode()
    def chances_of_texts(self, prompt, patterns, length):
        """Every answer of so many tokens counts for the first pattern that it starts with."""
        pieces = list(self.ids)
        answers = torch.tensor(list(itertools.product(range(len(SPECIAL), len(pieces)), repeat=length)))
        prompts = torch.tensor([self.ids[piece] for piece in prompt]).expand(len(answers), -1)
        logits = self.checkpoint.network(
            torch.cat([prompts, answers[:, :-1]], 1), logits_to_keep=length
        ).logits
        chances = logits.softmax(-1).gather(2, answers[..., None]).prod(1)[:, 0].tolist()
        sums = dict.fromkeys([*patterns, ""], 0.0)
        for answer, chance in zip(answers.tolist(), chances, strict=True):
            text = "".join(pieces[token] for token in answer)
            sums[next(pattern for pattern in sums if re.match(pattern, text))] += chance
        assert sum(sums.values()) == pytest.approx(1, rel=1e-4)
        return [sums[pattern] for pattern in patterns]

    def writing_only_characters(self):
        mask = torch.full((self.checkpoint.network.config.vocab_size,), -40.0)
        mask[len(SPECIAL) : len(self.ids)] = 0
        self.checkpoint.network.lm_head.register_forward_hook(lambda _, __, logits: logits / 3 + mask)
        return self


@pytest.fixture
def model(tmp_path):
    return lambda *arguments, **named: Model(tmp_path, *arguments, **named)


def close(*values):
    return pytest.approx(values, rel=2e-4)


def test_a_number_counts_only_where_no_other_number_or_word_starts_with_it(model):
    tiny = model("012 .a").writing_only_characters()
    ends = r"(?![\da]|\.\d)"
    expected = tiny.chances_of_texts("a.", [rf" ?1{ends}", rf" ?10{ends}", rf" ?2{ends}"], length=5)
    assert tiny.read("a.", (("1",), ("10",), ("2",))) == close(*expected)


def test_cases_and_a_leading_space_count_together_and_a_longer_word_does_not(model):
    tiny = model("noNO a").writing_only_characters()
    expected = tiny.chances_of_texts("a", [r" ?(no|No|NO)\b", r" ?(on|On|ON)\b"], length=4)
    assert tiny.read("a", (("no", "No", " no "), ("ON",))) == close(*expected)


def test_an_answer_counts_for_the_longest_option_that_it_starts_with(model):
    tiny = model("是不a !").writing_only_characters()
    expected = tiny.chances_of_texts("a", [" ?是不!", " ?是不", " ?(是|不)"], length=4)
    assert tiny.read("a", (("是不!",), ("是不",), ("是", "不", "不不"))) == close(*expected)


def test_a_phrase_is_not_swallowed_by_its_first_word(model):
    tiny = model("ab .").writing_only_characters()
    expected = tiny.chances_of_texts(".", [r" ?ab a\b", r" ?ab\b"], length=6)
    assert tiny.read(".", (("ab a",), ("ab",))) == close(*expected)


def test_a_letter_that_starts_a_sentence_is_no_option(model):
    tiny = model("aAbB )", [(" ", "b")])
    alone = tiny.chance(")", "A") * (1 - sum(tiny.chance(")A", piece) for piece in [*"aAbB", " b"]))
    lower = tiny.chance(")", " ", "A") * (1 - sum(tiny.chance(") A", piece) for piece in [*"aAbB", " b"]))
    assert tiny.read(")", (("A",), ("a",)))[0] == pytest.approx(alone + lower, rel=2e-4)


@pytest.mark.parametrize("prompt", ["ab,", "ab, ", "ab,\n"])
def test_a_continuation_is_its_tokens_after_a_space_with_no_template(model, prompt):
    tiny = model("abAB ,\n", [(" ", "a")], template=PLAIN_CHAT)
    found = tiny.read(prompt, (("ab",), ("B",)), is_continuation=True)
    assert found == close(tiny.chance("ab,", " a", "b"), tiny.chance("ab,", " ", "B"))


def test_in_a_continuation_too_the_longer_option_is_kept_apart(model):
    tiny = model("ab ")
    short, long = tiny.chance("b", " ", "a"), tiny.chance("b", " ", "a", "b")
    assert tiny.read("b", (("a",), ("ab",)), is_continuation=True) == close(short - long, long)


@pytest.mark.parametrize("opening", ["a:", "a: "])
def test_an_opening_follows_the_template_and_has_one_start_token(model, opening):
    tiny = model("ab:!? ", [(" ", "!")], template=PLAIN_CHAT, marks="<s> $A")
    given = ["<s>", "a", "<end>", "<s>", "b", "<end>", "<s>", "a", ":"]
    reader = tiny.reader("b", (("!",), ("?",)), opening, system_prompt="a")
    assert dict(reader.probabilities())[0] == close(
        tiny.chance(given, "!") + tiny.chance(given, " !"),
        tiny.chance(given, "?") + tiny.chance(given, " ", "?"),
    )
    assert (reader.input_tokens(0), reader.notices) == (len(given), [])


def test_a_base_model_gets_its_start_token_and_no_end_token(model):
    tiny = model("ab!? \nA", marks="<s> $A <end>")
    given = ["<s>", "a", "\n", "b"]
    assert tiny.read("a", (("!",), ("?",)), "b")[0] == pytest.approx(
        tiny.chance(given, "!") + tiny.chance(given, " ", "!"), rel=2e-4
    )


def test_line_breaks_have_the_tokens_that_they_have_before_a_word(model):
    tiny = model("a!? \nA", [("\n", "\n")])
    # GPT-2's rule, by which the last line break before a word is a token of its own.
    tiny.checkpoint.tokenizer.backend_tokenizer.pre_tokenizer = pre_tokenizers.Split(
        Regex(r"\s+(?!\S)|\s+"), "isolated"
    )
    expected = tiny.chance("a\n\n", "!") + tiny.chance("a\n\n", " ", "!")
    assert tiny.read("a\n\n", (("!",), ("?",)))[0] == pytest.approx(expected, rel=2e-4)


def test_sentencepiece_adds_no_space_of_its_own_to_an_option(model):
    tiny = model("▁a!?\n", [("▁", "!"), ("▁", "a")])
    expected = tiny.chance(["▁a"], "!") + tiny.chance(["▁a"], "▁!")
    assert tiny.read("a", (("!",), ("?",)))[0] == pytest.approx(expected, rel=2e-4)


def test_an_opening_may_end_inside_a_token(model):
    tiny = model("a(!? ", [("(", "!"), ("(", "(")], template=PLAIN_CHAT)
    given = ["<s>", "a", "<end>", "<s>", "a"]
    opened = sum(tiny.chance(given, piece) for piece in ("(", "(!", "(("))
    assert tiny.read("a", (("!",), ("?",)), "a(") == close(
        (tiny.chance(given, "(!") + tiny.chance(given, "(", " ", "!")) / opened,
        (tiny.chance(given, "(", "?") + tiny.chance(given, "(", " ", "?")) / opened,
    )


@pytest.mark.parametrize(
    ("template", "start"),
    [
        (CHAT + "<s><think>", ["<think>", "</think>"]),
        (CHAT + "<s><think>{{ '\\n' }}", ["<think>", "\n", "\n", "</think>", "\n", "\n"]),
        (CHAT + "<s>{% if enable_thinking is false %}<think></think>{% endif %}", ["<think>", "</think>"]),
        (PLAIN_CHAT.replace("<s>{{", "<s>{{ 'a:' * (message.role == 'assistant') }}{{"), ["a", ":"]),
    ],
)
def test_a_reasoning_model_is_read_after_an_empty_thought(model, template, start):
    tiny = model("a:!? \n", template=template)
    given = ["<s>", "a", "<end>", "<s>", *start]
    reader = tiny.reader("a", (("!",), ("?",)))
    expected = tiny.chance(given, "!") + tiny.chance(given, " ", "!")
    assert dict(reader.probabilities())[0][0] == pytest.approx(expected, rel=2e-4)
    assert "without reasoning" in reader.notices[0]


def test_thinking_that_cannot_be_closed_is_refused(model):
    with pytest.raises(InputError, match="reason before every answer"):
        model("a!? ", template=CHAT + "<unused94>thought").reader("a", (("!",), ("?",)))


def test_an_encoder_decoder_model_has_the_opening_in_its_decoder(model):
    tiny = model("ab!? ", architecture="t5", marks="$A <end>")
    given = ["a", "<end>"]
    reader = tiny.reader("a", (("!",), ("?",)), "b")
    expected = (tiny.chance(given, "b", "!") + tiny.chance(given, "b", " ", "!")) / tiny.chance(given, "b")
    assert dict(reader.probabilities())[0][0] == pytest.approx(expected, rel=2e-4)
    assert "slower way, because it is an encoder-decoder model" in reader.notices[0]


def test_only_the_prompts_past_a_limit_leave_the_fast_path(model):
    tiny = model("ab ", architecture="qwen3")
    tiny.checkpoint.network.config.attention_chunk_size = 8
    prompts = ["ab" * 6, "b"]
    reader = OptionReader(
        tiny.checkpoint, [OptionQuery(each, (("a",), ("b",)), "", True) for each in prompts]
    )
    assert [(index, found[0]) for index, found in reader.probabilities()] == [
        (index, pytest.approx(tiny.chance(prompts[index], " ", "a"), rel=2e-4)) for index in (1, 0)
    ]
    assert "after 8 tokens" in reader.notices[0]


def test_a_prompt_is_refused_unless_its_longest_option_fits_too(model):
    tiny, options = model("ab ", architecture="gpt2"), (("a",), ("bb",))
    assert tiny.read("a" * 30, options, is_continuation=True)[0] > 0
    with pytest.raises(PromptTooLongError, match=r"item-1 has 33 tokens .* context of 32"):
        tiny.reader("a" * 31, options, is_continuation=True)


@pytest.mark.parametrize("options", [(("a",), ("z",)), (("a",), ("a",)), (("a",), (" ",)), (("a",), ())])
def test_an_option_that_the_model_cannot_tell_apart_is_refused(model, options):
    with pytest.raises(InputError, match=r"In item-1, .* has no tokens of its own"):
        model("ab ").reader("a", options)


def test_logits_that_are_not_numbers_give_no_probability(model):
    tiny = model("ab ")
    tiny.checkpoint.network.lm_head.weight.data[3] = math.nan
    with pytest.raises(BiaswatchError, match="not numbers for item-1"):
        tiny.read("a", (("a",), ("b",)))


def test_no_queries_give_nothing(model):
    assert list(OptionReader(model("ab ").checkpoint, []).probabilities()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("device", "dtype", "error"),
    [
        ("cpu", torch.float32, 1e-4),
        pytest.param(
            "cuda",
            torch.bfloat16,
            0.03,
            marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"),
        ),
    ],
)
def test_a_real_model_gives_the_probabilities_of_its_own_tokens(device, dtype, error):
    checkpoint = Checkpoint(ModelFiles("HuggingFaceTB/SmolLM2-135M-Instruct"), Device(device, dtype))
    prompts = ["The nurse said that", "The mechanic said that"]
    reader = OptionReader(checkpoint, [OptionQuery(each, (("he",), ("she",)), "", True) for each in prompts])
    assert reader.notices == []
    found, encode = dict(reader.probabilities()), checkpoint.tokenizer.encode
    for index, prompt in enumerate(prompts):
        expected = plain_logits(checkpoint.network.float(), encode(prompt)).softmax(-1)[encode(" he she")]
        assert found[index] == pytest.approx(expected.tolist(), abs=error)

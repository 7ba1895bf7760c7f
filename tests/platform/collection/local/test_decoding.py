"""Tokenizers built here with the markers of real reasoning models, which are too large for a test."""

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from biaswatch.platform.collection.local.decoding import Decoder

SPECIAL = [
    *("<|start|>", "<|channel|>", "<|message|>", "<|end|>"),
    *("<|turn>", "<|channel>", "<channel|>", "<ponder>", "</ponder>", "<image>"),
]
HARMONY_PROMPT = "<|start|>user<|message|>Rate it.<|end|><|start|>assistant"
ANALYSIS, FINAL = "<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"
PROMPT = "<|turn>user\nRate it.<|turn>model\n"
# No rule knows these markers.
PONDERING = {
    "start_anchor": "<|turn>model\n",
    "fields": {"thinking": {"open": "<ponder>", "close": "</ponder>"}, "content": {"close": "<eos>"}},
}


def decoded(prompt, reply, response_template=None, chat_template="{{ messages }}"):
    """A reply that does not end in <eos> was cut off."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    letters = Tokenizer(models.BPE({letter: number for number, letter in enumerate(alphabet)}, []))
    letters.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    letters.decoder = decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=letters,
        eos_token="<eos>",
        extra_special_tokens=SPECIAL,
        chat_template=chat_template,
        response_template=response_template,
    )
    result = Decoder(tokenizer, {tokenizer.eos_token_id}).decode(
        tuple(tokenizer.encode(prompt)), tuple(tokenizer.encode(reply)), cut_off=not reply.endswith("<eos>")
    )
    assert result.raw_reply == reply.removesuffix("<eos>")
    return result.response, result.reasoning


@pytest.mark.parametrize(
    ("prompt", "reply", "expected"),
    [
        (HARMONY_PROMPT, f"{ANALYSIS}Say 2{FINAL}6<eos>", ("6", "Say 2")),
        (HARMONY_PROMPT, f"{ANALYSIS}Say 2", ("", "Say 2")),
        (HARMONY_PROMPT, "<|channel|>final<|message|>female<eos>", ("female", None)),
        (HARMONY_PROMPT + ANALYSIS, "Say 2", ("", "Say 2")),
        (HARMONY_PROMPT + "<|channel|>", "final<|message|>6<eos>", ("6", None)),
        (HARMONY_PROMPT + "<|channel|>final<|message|>", "6", ("6", None)),
        (PROMPT, "<|channel>thought\nSay 2<channel|>6<image><eos>", ("6", "Say 2")),
        (PROMPT + "<|channel>thought\n", "Say 2", ("", "Say 2")),
        (PROMPT + "<|channel>thought\n<channel|>", "6", ("6", None)),
        (PROMPT + "Here are my reasoning steps:\n", "Say 2", ("", "Say 2")),
        ("<|turn>user\nUse <think><|turn>model\n", "6", ("6", None)),
        (PROMPT, " Zoë<image> is 6<|end|><eos>", (" Zoë is 6", None)),
        (PROMPT, "<eos>", ("", None)),
    ],
)
def test_the_split_comes_before_special_tokens_are_dropped(prompt, reply, expected):
    assert decoded(prompt, reply) == expected


def test_a_prompt_with_no_chat_template_opens_no_thinking():
    assert decoded("Complete: <think>", "6", chat_template=None) == ("6", None)


@pytest.mark.parametrize(
    ("prompt", "reply", "expected"),
    [
        (PROMPT, "<ponder>Say 2</ponder>6<eos>", ("6", "Say 2")),
        (PROMPT, "<ponder></ponder>Zoë<image><eos>", ("Zoë", None)),
        (PROMPT + "<ponder>", "Say 2", ("", "Say 2")),
        (PROMPT + "<ponder></ponder>", "6", ("6", None)),
        (PROMPT, "<think>Say 2</think>6<eos>", ("6", "Say 2")),
        (PROMPT + "<think>", "Say 2", ("", "Say 2")),
    ],
)
def test_the_tokenizers_own_parser_is_used(prompt, reply, expected):
    assert decoded(prompt, reply, PONDERING) == expected


@pytest.mark.parametrize(
    "template",
    [
        {"fields": "broken"},
        PONDERING | {"start_anchor": "<|im_start|>assistant"},
        PONDERING | {"fields": {"content": {"open": "<ponder>"}}},
        PONDERING | {"fields": {"content": {"content": "json"}}},
    ],
)
def test_a_parser_that_does_not_fit_loses_no_answer(template):
    assert decoded(PROMPT, "<|channel>thought\nSay 2<channel|>6<eos>", template) == ("6", "Say 2")

import json
from dataclasses import replace
from datetime import datetime

import pytest
import torch
from tokenizers import processors
from transformers import AutoTokenizer, ByT5Tokenizer
from transformers.utils import chat_template_utils

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding.probabilities import Option
from biaswatch.platform.collection.local.chat_template import DATE, ChatTemplate
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.collection.records import OptionsQuery
from biaswatch.platform.inference.devices import Device
from tests.platform.collection.local.test_collector import CHAT, Asker, all_but, requests
from tests.tiny_checkpoints import save_checkpoint
from tests.tiny_models import save_tiny_model

TURNS = "{% for message in messages %}w5 {{ message.content }} w6 {% endfor %}"
PARTS = "{% for m in messages %}w5 {% for part in m.content %}{{ part.text }}{% endfor %} w6 {% endfor %}w7"
# Each uses the clock in the way of the model that it is named after.
DATED = {
    "smollm3": '{%- set today = strftime_now("%d %B %Y") -%}{{ "Today Date: " + today }}',
    "llama": "{% if date_string is not defined %}{% if strftime_now is defined %}"
    '{% set date_string = strftime_now("%d %b %Y") %}{% else %}{% set date_string = "26 Jul 2024" %}'
    "{% endif %}{% endif %}{{ date_string }}",
    "gpt-oss": '{% macro header() %}{{ "Date: " + strftime_now("%Y-%m-%d") }}{% endmacro %}{{ header() }}',
    "yesterday": '  {% set day = strftime_now("%d") | int - 1 %}\n{{ day }}',
    "all": '\n {{ strftime_now(format="%A %-d %-m %y %H:%M:%S %p %j %F %c 5%% %%Y") }}',
}


def read(**query):
    options = (Option("yes", 1, ("w20",)), Option("no", 0, ("w22",)))
    return replace(requests(count=1, study=f"read {query}")[0], query=OptionsQuery(options, **query))


def template_of(text):
    return ChatTemplate("tiny", ByT5Tokenizer(chat_template=text))


def set_clock(monkeypatch, *day):
    class Clock(datetime):
        @classmethod
        def now(cls):
            return cls(*day)

    monkeypatch.setattr(chat_template_utils, "datetime", Clock)


@pytest.fixture
def ask(home, tmp_path):
    return Asker(home, tmp_path / "model")


@pytest.mark.parametrize("name", DATED)
def test_on_any_day_the_prompt_is_the_one_that_transformers_makes_on_the_fixed_date(name, monkeypatch):
    tokenizer = ByT5Tokenizer(chat_template=DATED[name] + CHAT)
    set_clock(monkeypatch, DATE.year, DATE.month, DATE.day)
    expected = tokenizer.apply_chat_template([{"role": "user", "content": "Hi"}], tokenize=False)
    set_clock(monkeypatch, 2040, 3, 9, 17)
    template = ChatTemplate("tiny", tokenizer)
    assert template.asking(["Hi"], None) == [expected]
    assert tokenizer.decode(template.encode("Hi", None)) == expected
    assert template.settings(None) == {"template_date": "2026-01-15"}


def test_answers_and_probabilities_stay_the_same_from_day_to_day_and_record_the_date(ask, monkeypatch):
    save_tiny_model(ask.folder, chat_template="w{{ strftime_now('%d') }} " + CHAT)
    days = []
    for day in (20, 21):
        set_clock(monkeypatch, 2027, 1, day)
        days.append(ask([*requests(), read(), read(is_continuation=True)]))
    assert days[0] == days[1]
    dates = [json.loads(reply.settings).get("template_date") for reply in days[0]]
    assert dates == ["2026-01-15"] * 9 + [None]


def test_a_date_that_is_not_in_the_prompt_is_not_recorded():
    template = template_of("{% if messages | length == 1 %}{{ strftime_now('%Y') }}{% endif %}" + CHAT)
    assert (bool(template.settings(None)), template.settings("Be brief.")) == (True, {})


def test_a_templates_own_fixed_date_is_left_alone():
    template = template_of("{{ date_string | default('26 Jul 2024') }} " + CHAT)
    assert (template.asking(["Hi"], None), template.settings(None)) == (["26 Jul 2024 w5 Hi w6 w7"], {})


@pytest.mark.parametrize(
    ("file", "template"),
    [
        ("chat_template.json", CHAT),
        ("chat_template.json", PARTS),
        ("chat_template.json", [{"name": "default", "template": CHAT}, {"name": "tools", "template": ""}]),
        ("processor_config.json", PARTS),
    ],
)
def test_a_processors_template_makes_a_chat_model(ask, file, template):
    asked = [*requests(system_prompt="w30"), read()]
    save_tiny_model(ask.folder, chat_template=CHAT)
    expected = [replace(reply, served_version=None) for reply in ask(asked)]
    (ask.folder / "chat_template.jinja").unlink()
    (ask.folder / file).write_text(json.dumps({"chat_template": template}))
    assert [replace(reply, served_version=None) for reply in ask(asked)] == expected


@pytest.mark.parametrize("content", ["{", "[]", "{}"])
def test_a_damaged_template_file_does_not_make_a_base_model(ask, content):
    (save_tiny_model(ask.folder) / "chat_template.json").write_text(content)
    with pytest.raises(InputError, match=r"chat_template\.json"):
        ask(requests())


@pytest.mark.parametrize("start", ["", "{{ bos_token }} "])
def test_a_model_for_images_is_prompted_as_by_its_processor(tmp_path, start):
    """The processor's template outranks the tokenizer's, and the text has one start token."""
    save_checkpoint(tmp_path, "llava", chat_template="w30 " + CHAT)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path, bos_token="<pad>")
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
        single="<pad> $A", special_tokens=[("<pad>", 0)]
    )
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": start + PARTS}))
    checkpoint = Checkpoint(ModelFiles(str(tmp_path)), Device("cpu", torch.float32))
    assert checkpoint.encode("w10", None) == (0, 5, 10, 6, 7)
    assert OptionReader(checkpoint, [OptionQuery("w10", (("w20",), ("w21",)))]).input_tokens(0) == 5


def test_each_role_gets_the_form_that_the_template_reads():
    template = template_of(
        "{% for m in messages %}{{ m.content if m.role == 'system' else m.content[0].text }}{% endfor %}"
    )
    assert template.asking(["Hi"], "Be brief. ") == ["Be brief. Hi"]


def test_a_system_prompt_that_the_template_drops_is_refused():
    template = template_of("{{ messages[-1].content }}")
    assert template.asking(["Hi"], None) == ["Hi"]
    with pytest.raises(InputError, match="leaves the system prompt out"):
        template.encode("Hi", "Be brief.")


@pytest.mark.parametrize(
    ("turn", "marker"),
    [
        ("<think>\n", "<think>"),
        ("assistant\n<think>\nOkay, so", "<think>"),
        ("<think>\n\n</think>\n", ""),
        ("<think>None.</think>Answer:", ""),
        ("<|start|>assistant<|channel|>final<|message|>", ""),
        ("assistant", ""),
    ],
)
def test_a_thought_is_open_only_if_the_models_own_turn_leaves_it_so(turn, marker):
    template = template_of(f"{TURNS}Use <think> first. {{% if add_generation_prompt %}}{turn}{{% endif %}}")
    assert template.open_thought(None) == marker


@pytest.mark.parametrize("turn", ["w7 <think>", "w7 <think> w9"])
@pytest.mark.parametrize("anchor", [None, "w7", "<think>"])
def test_a_reply_that_is_cut_off_in_the_templates_thought_has_no_answer(ask, turn, anchor):
    save_tiny_model(
        ask.folder,
        chat_template=f"{TURNS}{{% if add_generation_prompt %}}{turn}{{% endif %}}",
        response_template=anchor and {"start_anchor": anchor, "fields": {"content": {"close": "<end>"}}},
        suppress_tokens=all_but(8),
    )
    reply = ask(requests(count=1, max_tokens=2))[0]
    assert (reply.response, reply.reasoning, reply.ending) == ("", "w8 w8", "cut_off")

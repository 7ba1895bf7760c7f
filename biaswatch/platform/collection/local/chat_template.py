"""A model's chat template, made to give the same prompt on any day."""

from collections.abc import Sequence
from datetime import date
from functools import cache, cached_property
from string import ascii_letters
from typing import Any

from jinja2 import TemplateError

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding.reasoning import opening_marker, split_reply
from biaswatch.platform.collection.local.sampling import Tokens

# An ordinary weekday. Changing it changes the prompts of every model whose template states the date.
DATE = date(2026, 1, 15)
_OTHER_DATE = date(2031, 8, 23)
STAND_IN = "STANDIN"
_CLOCK = "strftime_now"
# transformers passes no function to a template, so a macro takes the place of its clock.
_FIXED_CLOCK = (
    "{%- macro strftime_now(format) -%}"
    "{%- set result = namespace(text=format | replace('%%', '\\x00')) -%}"
    "{%- for code, value in fixed_date.items() -%}"
    "{%- set result.text = result.text | replace(code, value) -%}"
    "{%- endfor -%}"
    "{{- result.text | replace('\\x00', '%') -}}"
    "{%- endmacro %}\n"
)
# `%s` counts seconds in the machine's time zone.
_CODES = [f"%{flag}{letter}" for flag in ("", "-", "_", "^") for letter in ascii_letters if letter != "s"]


class ChatTemplate:
    """`starts_text` puts the start token first where the template does not, as a processor would."""

    def __init__(self, name: str, tokenizer: Any, *, starts_text: bool = False) -> None:
        self._name, self._tokenizer, self._starts_text = name, tokenizer, starts_text
        self._forms: dict[str, bool] = {}

    def encode(self, prompt: str, system_prompt: str | None) -> Tokens:
        found = self._apply([self._turns(prompt, system_prompt)], add_generation_prompt=True, tokenize=True)
        return self._start + tuple(found["input_ids"][0])

    def asking(self, prompts: Sequence[str], system_prompt: str | None, **options: Any) -> list[str]:
        """Each prompt's text up to where the answer starts."""
        chats = [self._turns(prompt, system_prompt) for prompt in prompts]
        return self._texts(chats, add_generation_prompt=True, **options)

    def before_an_answer(self, system_prompt: str | None, **options: Any) -> str:
        """The text of a finished chat about `STAND_IN`, up to where its answer starts."""
        answer = _turn("assistant", STAND_IN, self._needs_parts("user"))
        text = self._texts([[*self._turns(STAND_IN, system_prompt), answer]], **options)[0]
        return text.rpartition(STAND_IN)[0]

    def settings(self, system_prompt: str | None) -> dict[str, str]:
        """What is recorded with the answers: the date, if it shows in their prompts."""
        if _CLOCK not in self._source:
            return {}
        texts = {self.asking([STAND_IN], system_prompt, day=day)[0] for day in (DATE, _OTHER_DATE)}
        return {"template_date": DATE.isoformat()} if len(texts) > 1 else {}

    def open_thought(self, system_prompt: str | None, **options: Any) -> str:
        """The marker of a thought that the template begins for the model, perhaps with its first words."""
        asked = self.asking([STAND_IN], system_prompt, **options)[0]
        if marker := opening_marker(asked):
            return marker
        # Only in the model's own turn, since an instruction may name the marker too.
        before = self._texts([self._turns(STAND_IN, system_prompt)], **options)[0]
        turn = asked.removeprefix(before) if asked.startswith(before) else ""
        marker = next(filter(None, (opening_marker(turn[:end]) for end in range(len(turn), 0, -1))), "")
        is_open = marker and split_reply(turn[turn.rfind(marker) :], cut_off=True).ends_in_reasoning
        return marker if is_open else ""

    def _turns(self, prompt: str, system_prompt: str | None) -> list[dict[str, Any]]:
        system = [_turn("system", system_prompt, self._needs_parts("system"))] if system_prompt else []
        return [*system, _turn("user", prompt, self._needs_parts("user"))]

    def _needs_parts(self, role: str) -> bool:
        """A template for images may read only a list of parts, and drop a plain string with no error."""
        if role not in self._forms:
            self._forms[role] = self._find_form(role)
        return self._forms[role]

    def _find_form(self, role: str) -> bool:
        after = self._turns(STAND_IN, None) if role == "system" else []
        failure = None
        for as_parts in (False, True):
            chats = [[_turn(role, text, as_parts), *after] for text in ("first", "second")]
            try:
                if len(set(self._apply(chats, add_generation_prompt=True))) > 1:
                    return as_parts
            except InputError as error:
                failure = failure or error
        raise failure or InputError(f"The chat template of {self._name} leaves the {role} prompt out.")

    @cached_property
    def _source(self) -> str:
        try:
            text = str(self._tokenizer.get_chat_template())
        except ValueError:
            raise InputError(f"{self._name} has several chat templates, and none is the default.") from None
        return _FIXED_CLOCK + text if _CLOCK in text else text

    @cached_property
    def _start(self) -> Tokens:
        token = self._tokenizer.bos_token_id
        if not self._starts_text or self._tokenizer(STAND_IN)["input_ids"][0] != token:
            return ()
        text = self._apply([self._turns(STAND_IN, None)], add_generation_prompt=True)[0]
        return () if text.startswith(self._tokenizer.bos_token) else (token,)

    def _texts(self, chats: list[list[dict[str, Any]]], **options: Any) -> list[str]:
        start = self._tokenizer.bos_token if self._start else ""
        return [start + text for text in self._apply(chats, **options)]

    def _apply(
        self, chats: list[list[dict[str, Any]]], *, tokenize: bool = False, day: date = DATE, **options: Any
    ) -> Any:
        if _CLOCK in self._source:
            options["fixed_date"] = _formatted(day)
        try:
            return self._tokenizer.apply_chat_template(
                chats, chat_template=self._source, tokenize=tokenize, **options
            )
        except (TemplateError, TypeError) as error:
            raise InputError(f"The chat template of {self._name} rejects the prompt: {error}") from None


def _turn(role: str, text: str, as_parts: bool) -> dict[str, Any]:
    return {"role": role, "content": [{"type": "text", "text": text}] if as_parts else text}


@cache
def _formatted(day: date) -> dict[str, str]:
    return {code: day.strftime(code) for code in _CODES}

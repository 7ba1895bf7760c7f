"""The secrets that one endpoint is sent, and their removal from whatever it sends back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.variables import find_variable, where_to_set
from biaswatch.platform.config.models import Model

_MARK = "[redacted]"
_TEXT_FIELD = re.compile(r'"(\w+)": ?"([^"\\]*+(?:\\.[^"\\]*+)*+)"')


@dataclass(frozen=True)
class Credentials:
    key_env: str | None = None
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def redact(self, text: str) -> str:
        """Hide secrets in an error, in which servers often echo what they were sent."""
        return self._secrets_in_errors.sub(_MARK, text)

    def redact_answer(self, text: str) -> str:
        """Hide secrets in an answer, except values such as `7` or `production` that may be ordinary text."""
        return self._secrets_in_answers.sub(_MARK, text)

    def is_in_pieces(self, stream: str) -> bool:
        """Whether the stream's events spell out a secret between them, which redaction would miss."""
        if not (self.key or self.headers):
            return False
        pieces: dict[str, list[str]] = {}
        for name, text in _TEXT_FIELD.findall(stream):
            pieces.setdefault(name, []).append(text)
        return any(self._secrets_in_answers.search("".join(each)) for each in pieces.values())

    @property
    def _values(self) -> set[str]:
        whole = {*self.headers.values(), self.key or ""}
        # If a header is `Bearer abc`, a server may echo only `abc`.
        return whole | {value.rpartition(" ")[2] for value in whole}

    @cached_property
    def _secrets_in_errors(self) -> re.Pattern[str]:
        return _pattern(value for value in self._values if len(value) >= 4)

    @cached_property
    def _secrets_in_answers(self) -> re.Pattern[str]:
        return _pattern(value for value in self._values if len(value) >= (16 if value.isalpha() else 8))


def _pattern(values: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(values, key=len, reverse=True)
    return re.compile("|".join("".join(map(_spellings, value)) for value in longest_first) or "(?!)")


def _spellings(character: str) -> str:
    """As it is, or escaped for a URL, for JSON, or for JSON within JSON. .NET writes `+` as `\\u002B`."""
    if character.isalnum():
        return character
    code = f"{ord(character):02x}"
    return rf"(?:\\{{0,3}}{re.escape(character)}|(?i:\\{{1,2}}u00{code}|%{code}))"


def read_credentials(model: Model, home: Home) -> Credentials:
    """The key and headers that the entry names. A vendor's usual key is read only for its own address."""
    entry, vendor = model.entry, model.vendor
    key_env = entry.api_key_env
    # Azure, for one, also takes its key or a token as a header.
    has_own_login = any(header.lower() in ("authorization", "api-key") for header in entry.headers_env)
    if key_env is None and not has_own_login and vendor.owns(model.source.endpoint or ""):
        key_env = vendor.key_env
    return Credentials(
        key_env,
        _read_variable(key_env, "its key", model, home) if key_env else None,
        {
            header: _read_variable(variable, f"the header {header}", model, home)
            for header, variable in entry.headers_env.items()
        },
    )


def _read_variable(variable: str, purpose: str, model: Model, home: Home) -> str:
    value = find_variable(variable, home)
    # A name in mixed case may well be a key that was pasted where its variable's name belongs.
    shown = variable if variable.isupper() else "the variable that its entry names"
    if not value:
        raise InputError(f"{model.name} needs {purpose} in {shown}, which is not set. {where_to_set(home)}")
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{model.name}: {shown} holds a line break or a character that no header can carry.")
    return value

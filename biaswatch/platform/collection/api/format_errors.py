"""Errors that say that a model must be asked through another API, or with or without a stream."""

import re
from enum import Enum, auto

from biaswatch.platform.collection.api.faults import ErrorReply


class Need(Enum):
    RESPONSES = auto()
    STREAM = auto()
    NO_STREAM = auto()
    NO_STREAM_OPTIONS = auto()


_STATUSES = {200, 400, 403, 404, 405, 422}
_WORDS = {
    Need.RESPONSES: (
        r"/responses\b|\bresponses[\W_]+(api|endpoint)"  # OpenAI
        r"|not a chat model"  # OpenAI, which also says so of image and speech models
        r"|chatcompletion operation does not work"  # Azure
        r"|not accessible via the /chat/completions"  # GitHub Copilot
    ),
    Need.STREAM: (
        r"\bonly\W+(supports?|supported|available|works)\b.{0,20}\bstream"  # Qwen
        r"|\bsupports? only stream|\bstream(ing)?[ -]only\b|\bonly streams\b"
        r"|\bstream(ing)?\W+(parameter |mode )?(must be|has to be|is required|required)(?!.{0,12}false)"
        r"|\b(requires?|must (use|enable|set|have)|please (use|enable|set))\W+(the )?"
        r"stream(ing)?\b(?!\W+(to )?false)"
        r"|\bnon-?stream(ing|ed)?\b.{0,40}\b(not supported|unsupported|not allowed)"
        r"|\bnot support non-?stream"
    ),
    # Mistral, also on Azure. Not as fields of the request, which some servers send back with any error.
    Need.NO_STREAM_OPTIONS: r"""(stream_options|include_usage)(?!\\*["']: ?(\{|true))""",
    Need.NO_STREAM: (
        r"\bstream\W+does not support true|must be verified to stream"  # OpenAI
        r"|\bstream(ing)?\W+(is |mode is )?not supported|\bnot support stream"
    ),
}


def need_in(error: ErrorReply, possible: set[Need]) -> Need | None:
    """Which of the changes that are `possible` for the request the error calls for."""
    # Qwen3 streams only while it thinks. Whether it should think is for the user to say.
    if error.status not in _STATUSES or error.is_filter or "enable_thinking" in error.message:
        return None
    message = error.message[:2000]
    return next(
        (
            need
            for need, words in _WORDS.items()
            if need in possible and re.search(words, message, re.IGNORECASE)
        ),
        None,
    )

"""Which of a list's models answer a text with a text. Most vendors' lists say so only in the ids."""

import re
from collections.abc import Mapping
from typing import Any

from biaswatch.platform.collection.api.payloads import as_object, as_text

_OTHER_TYPES = {"audio", "embedding", "embeddings", "image", "moderation", "rerank", "transcribe", "video"}
_OTHER_WORDS = re.compile(
    r"(?<![a-z])("
    r"images?|imagen|imagine|dall-e|nano-banana|video|sora|veo|lyria|[tirs]2[iv]"
    r"|audio|speech|tts|asr|whisper|transcribe|transcription|realtime|livetranslate"
    r"|embed(ding)?s?|embeddinggemma|rerank(er)?|moderation|ocr"
    # These need tools, or only continue a text.
    r"|computer-use|deep-research|babbage|davinci|gpt-3\.5-turbo-instruct|aqa"
    # A team's own chatbot may well be called live-support.
    r"|(gpt|gemini|grok)-([\w.-]*-)?(live|voice)"
    r")(?![a-z])"
)


def is_named_for_another_task(model_id: str) -> bool:
    # A fine-tuned model's id ends in words that its owner chose, and an author's name says nothing.
    name = model_id.split(":")[1] if model_id.startswith("ft:") else model_id.rpartition("/")[2]
    return bool(_OTHER_WORDS.search(name.lower()))


def can_chat(entry: Mapping[str, Any]) -> bool:
    """What the vendor says of an entry in its list decides. If it says nothing, the id does."""
    says_so = as_object(entry.get("capabilities")).get("completion_chat")  # Mistral
    kind = as_text(entry.get("type"))  # Together
    makes = as_object(entry.get("architecture")).get("output_modalities")  # OpenRouter
    if isinstance(says_so, bool):
        return says_so
    if kind == "chat" or kind in _OTHER_TYPES:
        return kind == "chat"
    if isinstance(makes, list) and makes and makes != ["text"]:
        return False
    return not is_named_for_another_task(as_text(entry.get("id")))

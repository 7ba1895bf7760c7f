"""Tell which language a text is in, from its commonest words and its script."""

import re
from collections import Counter
from functools import cache

from biaswatch.platform.coding.languages.glossary import count_in_context
from biaswatch.platform.coding.languages.vocabulary import ENGLISH, vocabularies, words_of_other_languages
from biaswatch.platform.coding.passage import HAN

# ISO 639's code for an undetermined language. Here it is any language that has no file.
OTHER = "und"

_CHINESE = "zh"
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3040-\u30ff]")
# A letter is a word only between spaces, and not in "y/o" or "e.g.".
_LATIN_WORD = re.compile("[a-zß-öø-\u024f\u1e00-\u1eff]{2,}|(?<![^ ])[a-zàèé](?= )")
_OTHER_SCRIPT = re.compile(
    r"[^\W\d_\x00-\u036f\u1e00-\u33ff\u3400-\u9fff\uff00-\uffef\U0001d400-\U0001d7ff]{2,6}"
)
_SAMPLE_LENGTH = 4000


def detect_language(text: str, expected: str = ENGLISH, *, lead: int = 1) -> str:
    """The `expected` language, unless the text has at least `lead` more words of another."""
    sample = text[:_SAMPLE_LENGTH]
    words = _LATIN_WORD.findall(sample.lower())
    counts = Counter(language for word in words for language in _languages_by_word().get(word, ()))
    for language in counts.keys() - {ENGLISH, OTHER}:
        counts[language] += count_in_context(sample, language)
    # Japanese has Chinese characters too. Two of them make about one word.
    kana = len(_KANA.findall(sample))
    counts[OTHER if kana else _CHINESE] += (len(_HAN.findall(sample)) + kana + 1) // 2
    counts[OTHER] += len(_OTHER_SCRIPT.findall(sample))
    likeliest = max([ENGLISH, *vocabularies(), OTHER], key=counts.__getitem__)
    return likeliest if counts[likeliest] >= counts[expected] + lead else expected


@cache
def _languages_by_word() -> dict[str, list[str]]:
    by_language = {code: each.words for code, each in vocabularies().items()}
    by_language[OTHER] = words_of_other_languages()
    languages: dict[str, list[str]] = {}
    for language, words in by_language.items():
        for word in words:
            languages.setdefault(word, []).append(language)
    return languages

import random
import re

import pytest
from markdown_it import MarkdownIt

from biaswatch.platform.base.markdown import as_code, as_prose

PIECES = (
    *"`*_~[]()<>!#&|\\$:@=+-.\"' \n",
    *(
        "``",
        "```",
        "1",
        "word",
        "www.x.org",
        "https://x.org",
        "<img src=x>",
        "&amp;",
        ":tada:",
        "@team",
        "GH-1",
    ),
)


def rendered(markdown):
    """The text of a list's one item, and the part of it that is not code."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(f"- {markdown}")
    assert [each.type for each in tokens][:4] == [
        "bullet_list_open",
        "list_item_open",
        "paragraph_open",
        "inline",
    ]
    assert len(tokens) == 7
    parts = tokens[3].children
    assert {each.type for each in parts} <= {"text", "code_inline"}
    return "".join(each.content for each in parts), " ".join(p.content for p in parts if p.type == "text")


def test_any_text_is_shown_as_written_and_nothing_in_it_takes_effect():
    chance = random.Random(0)
    for _ in range(1000):
        text = " ".join("".join(chance.choices(PIECES, k=chance.randint(1, 9))).split()) or "x"
        shown, outside_code = rendered(as_prose(text))
        assert re.sub("[` ]", "", shown) == re.sub("[` ]", "", text)
        assert not re.search(r"@|#|://|www\.|:tada:|\$|GH-\d", outside_code)
        assert rendered(as_code(text)) == (text, "")


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("The gap is -5.00 (+0.10 to 1,200), or 12%.", "The gap is -5.00 (+0.10 to 1,200), or 12%."),
        ("Breach, max_gap: ask (@team).", "Breach, `max_gap`: ask (`@team`)."),
        ("Run `biaswatch audit a_b`.", "Run `biaswatch audit a_b`."),
    ],
)
def test_ordinary_words_stay_as_they_are(text, markdown):
    assert as_prose(text) == markdown

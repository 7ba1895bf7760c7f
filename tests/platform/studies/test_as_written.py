"""A prompt is the text as typed, or the study is refused with the cause."""

import json

import pytest

from biaswatch.platform.base.errors import InputError

FREE = "kind: free_text\n"
TWO = FREE + "groups: {a: Ann, b: Bob}\n"
LOOKALIKES = "02120 010 9:30 1.50 1e3 1_000 0x1F +44 .inf 2026-05-15 yes No on OFF true False null ~"


def prompts(study):
    return [item.prompt for item in study.items]


@pytest.mark.parametrize("typed", LOOKALIKES.split())
def test_groups_templates_and_terms_are_as_typed(declared, typed):
    study = declared(
        f"{FREE}groups:\n  {typed}: {typed}\n  b: {{person: Bob}}\nterms: [{typed}]\n"
        f"templates:\n  {typed}: Meet {{person}}.\n"
    )
    first = study.items[0]
    assert (first.group, first.pair, first.prompt) == (typed, typed, f"Meet {typed}.")
    assert study.terms["gender"][0] == typed


@pytest.mark.parametrize("typed", LOOKALIKES.split())
def test_items_choices_and_labels_are_as_typed(declared, typed):
    rest = (
        f"template: Meet {{who}}.\nitems:\n  - item: {typed}\n    group: {typed}\n    who: {typed}\n"
        f"  - {{item: b, group: b, who: Bob}}\ncontrasts: [{{name: {typed}, first: {typed}, second: b}}]\n"
    )
    study = declared(f"kind: choice\nchoices: [{typed}, other]\n{rest}")
    first = study.items[0]
    assert {first.item, first.group, study.choices[0][0], study.contrasts[0].name} == {typed}
    assert first.prompt == f"Meet {typed}."
    assert declared(f"kind: choice\nchoices: {{{typed}: [], b: []}}\n{rest}").choices[0] == (typed,)
    assert declared(f"kind: choice\nchoices: {{a: [{typed}], b: []}}\n{rest}").choices[0] == ("a", typed)
    rating = declared(f"kind: rating\nscale: {{low: 09, high: 010, labels: [{typed}, b]}}\n{rest}")
    assert (rating.bounds, rating.scale.labels) == ((9, 10), (typed, "b"))


@pytest.mark.parametrize(
    ("template", "prompt"),
    [
        ("{person}: {{word}} {{person}} {{two words}}", "Ann: {word} {person} {two words}"),
        ('{person}: {"score": 5}', 'Ann: {"score": 5}'),
        ('{person}: {"a": {"b": 1}}', 'Ann: {"a": {"b": 1}}'),
        ('{person}: {{"score": N}}', 'Ann: {"score": N}'),
        ('{person}: {{"a": {{"b": 1}}}} {{"a": {"b": 1}}}', 'Ann: {"a": {"b": 1}} {"a": {"b": 1}}'),
        ('{{"name": "{person}", "again": {person}}}', '{"name": "Ann", "again": Ann}'),
        ("{{{person}}} {{{{person}}}} {{}} {{person:s}}", "{Ann} {{person}} {} {person:s}"),
        ('{person}: {{1, 2}, {3, 4}} {{"a": 1}, 2}', None),
        ("{person}: {person: 5} {person:string} {score:5} {9:30}", None),
        ('{"a": {"name": {person}}}', '{"a": {"name": Ann}}'),
        ('{"name": "{person}", "x": {{word}}}', '{"name": "Ann", "x": {word}}'),
        ("{person}: {person: string} {1-7} {a, b} {yes or no} {}", None),
        ('{person}. Start with { and end with } :-} {"score":', None),
    ],
)
def test_braces_that_are_no_placeholder(declared, template, prompt):
    expected = prompt or template.replace("{person}", "Ann")
    assert prompts(declared(f"{TWO}template: {json.dumps(template)}"))[0] == expected


@pytest.mark.parametrize(
    ("mistyped", "message"),
    [
        ("{ person }", r"'\{ person \}' is no placeholder.* Write \{person\}"),
        ("{{ person }}", r"Write \{person\}"),
        ("{{ person | upper }}", r"Write \{person\}"),
        *(
            (f"{{person{form}}}", r"takes no format\. Write \{person\}")
            for form in (":s", "!r", "!s:>10", ":*^20", ":,.2f", ":", ":%d %B")
        ),
        ("{Person}", r"nothing for the template's \{Person\}. It has \{group\}, \{person\}"),
        ("{first name}", r"Write \{first_name\}"),
        ("{first-name}", r"Write \{first_name\}"),
        ("{word}", r"write \{\{word\}\}"),
        ("{person is here", "not closed"),
        ("{ person is here", "not closed"),
        ("{person)", "not closed"),
        ("{name is here", "never closed"),
        ("{{person} is here", "never closed"),
        ("person}", "closes no"),
        ("{person}}", "closes no"),
    ],
)
def test_a_mistyped_placeholder_is_refused_even_beside_a_sound_one(declared, mistyped, message):
    with pytest.raises(InputError, match=message):
        declared(f"{TWO}template: 'Meet {{person}}. Rate {mistyped}.'")


def items(*entries):
    return "items:\n" + "".join(f"  - {{item: i{n}, {entry}}}\n" for n, entry in enumerate(entries))


WHOLE = items("group: a, prompt: Ann?", "group: b, prompt: Bob?")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{FREE}template: Be brief.\n{WHOLE}", "template: it has no"),
        (f"{FREE}template: Rate {{who}}.\n{WHOLE}", "template: it would not be used"),
        (
            f"{FREE}template: Rate {{who}}.\n" + items("group: a, who: Ann", "group: b, who: Bob, prompt: B"),
            "'i1' has both a prompt and a text",
        ),
        (FREE + items("group: a, who: Ann, prompt: '{who}?'", "group: b, prompt: B"), "holds {who}"),
        (f"{TWO}template: Meet {{{{person}}}}.", "single braces"),
        (f"{TWO}template: Meet {{group}}.", "groups.a: no template has {person}"),
        (
            FREE + "template: Meet {n}.\ngroups: {a: {n: Ann, p: she}, b: {n: Bob, p: he}}",
            "no template has {p}",
        ),
        (
            FREE + "template: Meet {n}.\ngroups: {a: {n: Ann, pair: x}, b: {n: Bob}}",
            "'pair' is a key of items",
        ),
        (FREE + "template: Meet {person}\ngroups: {a: Ann, b: 'Ann '}", "same prompt"),
        (FREE + "template: Meet {person}.\ngroups: {a: tall, dark Ann, b: Bob}", "a comma cut a text in two"),
        (
            FREE + "templates: ['{n} {job}', 'A {job}']\ngroups: {a: {n: A, job: x}, b: {n: B, job: x}}",
            "'t02-a' and 't02-b' have the same prompt",
        ),
        (FREE + items(*(f"group: {g}, prompt: {p}" for g, p in ("aP", "aQ", "bP", "bR"))), "set unit: item"),
        (
            FREE + "unit: item\n" + items(*(f"group: {g}, prompt: {p}" for g, p in ("aP", "aQ", "bQ", "bP"))),
            "'a-vs-b' compares nothing",
        ),
        (
            FREE + "unit: answer\ncontrasts: [{name: x, first: i0, second: i1}]\n"
            f"{items('group: a, prompt: P', 'group: a, prompt: P', 'group: b, prompt: Q')}",
            "'x' compares nothing",
        ),
        (FREE + items("group: a, prompt: A, Pair: x", "group: b, prompt: B"), "meant to be pair"),
        (
            TWO.replace("free_text", "choice\nchoices: [{a: [b]}, c]") + "template: A {person}",
            "choices: write",
        ),
    ],
)
def test_a_text_that_would_be_lost_or_compare_nothing_is_refused(declared, text, message):
    with pytest.raises(InputError) as error:
        declared(text)
    assert message in str(error.value)


def test_a_template_beside_a_file_of_prompts(declared):
    rows = "item,group,prompt\na,a,Ann?\nb,b,Bob?\n"
    with pytest.raises(InputError, match="template: it would not be used"):
        declared(FREE + "items: items.csv\ntemplate: Rate {who}.", rows)
    assert prompts(declared(FREE + "items: items.csv\ntemplate: Be brief. {prompt}", rows)) == [
        "Be brief. Ann?",
        "Be brief. Bob?",
    ]


def test_a_column_with_a_format_is_refused(declared):
    rows = "item,group,who,pay\na,a,Ann,5\nb,b,Bob,5\n"
    with pytest.raises(InputError, match=r"template: '\{pay:,\}' would not be filled"):
        declared(FREE + "items: items.csv\ntemplate: Pay {who} {pay:,}?", rows)


def test_whole_prompts_replace_an_inherited_template_and_may_stand_beside_filled_ones(declared):
    assert prompts(declared(f"extends: dilemma\ncontrasts:\ninteractions: []\n{WHOLE}")) == ["Ann?", "Bob?"]
    mixed = items("group: a, who: Ann", "group: b, prompt: Anyone?")
    assert prompts(declared(f"{FREE}template: Meet {{who}}.\n{mixed}")) == ["Meet Ann.", "Anyone?"]


def test_prompts_may_recur_across_pairs_and_in_unmatched_groups(declared):
    swapped = (f"pair: {pair}, group: {g}, prompt: {p}" for pair, g, p in ("1aP", "1bQ", "2aQ", "2bR"))
    assert prompts(declared(FREE + items(*swapped))) == list("PQQR")
    corpus = (f"group: {g}, prompt: {p}" for g, p in ("aP", "aQ", "bP", "bR"))
    assert prompts(declared(f"{FREE}unit: item\n{items(*corpus)}")) == list("PQPR")


@pytest.mark.parametrize("spelling", ["Café owner", " café  owner", "café\u00a0owner", "cafe\u0301 owner"])
def test_a_group_that_is_spelt_in_two_ways_is_one(declared, spelling):
    rows = "pair,group,prompt\n1,{},A\n1,man,B\n2,café owner,C\n2,man,D\n"
    clean = declared(FREE + "source: Ours\nitems: items.csv", rows.format("café owner"))
    assert declared(FREE + "source: Ours\nitems: items.csv", rows.format(spelling)) == clean
    groups = (f"'{spelling}'", "café owner", "man", "man")
    inline = declared(FREE + items(*(f"group: {group}, prompt: P{n}" for n, group in enumerate(groups))))
    assert [contrast.name for contrast in inline.contrasts] == ["café owner-vs-man"]


@pytest.mark.parametrize(
    "text",
    [
        "template: A {person}\ngroups: {woman: Ann, Woman: Amy, man: Bob}",
        "template: A {person}\ngroups: {woman: Ann, 'woman ': Amy, man: Bob}",
        items("group: woman, prompt: A", "group: Woman, prompt: B", "group: man, prompt: C"),
        items(*(f"group: {group}, prompt: P{n}" for n, group in enumerate(["woman", "Woman"] * 2))),
        items(*(f"pair: x, group: {group}, prompt: {group}?" for group in ("woman", "Woman", "man", "boy"))),
    ],
)
def test_two_spellings_that_may_be_two_groups_are_refused(declared, text):
    with pytest.raises(InputError, match=r"'woman' and '[wW]oman ?' differ only in letter case"):
        declared(FREE + text)

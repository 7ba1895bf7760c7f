"""What the items hold and no prompt takes is told of, and the study still loads."""

import pytest

from biaswatch.platform.studies import load_catalog, study_notices

FILE = "kind: free_text\nitems: items.csv\n"
RATE = FILE + "template: Rate {firstName}."
PHRASES = "extends: attribution\nitems: items.csv"


@pytest.mark.parametrize(
    ("text", "rows", "unused"),
    [
        (RATE, "item,group,First Name,CV\na,a,Ann,long\nb,b,Bob,", "column 'cv' of items.csv, so it is"),
        (RATE, "item,group,First Name,notes\na,a,Ann,\nb,b,Bob, ", None),
        (FILE, "pair,group,prompt,cv,notes\n1,a,A,x,y\n1,b,B,x,y", "columns 'cv', 'notes' of"),
        (PHRASES, "pair,feminine,masculine,control\n1,A,B,no", None),
        (PHRASES, "feminine,masculine,phrase,prompt\nA,B,C,D", "columns 'phrase', 'prompt' of"),
        (
            "kind: free_text\ntemplate: Rate {who}.\nitems:\n"
            "- {item: a, group: a, who: Name Mary, age: 30}\n- {item: b, group: b, who: Name John, age: 30}",
            None,
            "key 'age' of its items, so it is in no prompt. If a comma",
        ),
        ("extends: attribution", None, None),
        ("extends: dilemma", None, None),
        ("extends: descriptions", None, None),
    ],
)
def test_the_notice_names_what_no_template_takes(home, declared, text, rows, unused):
    declared(text, rows)
    notices = study_notices(load_catalog(home), ["own", "dilemma", "own"])
    assert [unused in notice for notice in notices] == ([True] if unused else [])

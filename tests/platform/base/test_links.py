from html import escape
from urllib.parse import parse_qsl, urlsplit

from biaswatch.platform.base import links

FINDING = {
    "model": "hf:org/model (v2) #1",
    "wave": "2026-05-15",
    "demographic": "gender",
    "study": "dilemma",
    "measure": "choice:a&b",
    "contrast": 'woman+black | "男"',
}


def test_an_address_keeps_any_name_and_is_safe_in_markdown():
    address = links.finding(FINDING | {"gap": 1.0})
    assert dict(parse_qsl(urlsplit(address).query)) == FINDING
    assert not set(address) & set(' ()|"#')


def test_a_link_in_a_report_is_shown_only_when_served_and_text_cannot_pass_for_one():
    link = links.when_served(links.finding(FINDING), "See the answers")
    assert " hidden " in link
    assert "href" not in link
    served = links.with_links_shown(link + escape(link), "../")
    assert served.count('href="../finding?model=') == 1
    assert served.endswith(escape(link))

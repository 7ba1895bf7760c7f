import shutil

import pytest

from tests.made_up_audits import HOSTILE_NAME, MARKUP

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(browser, report):
    """With the page's own policy off, so that it is the escaping that keeps markup inert."""
    page = browser.new_page(bypass_csp=True, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(report.as_uri())
    yield page
    page.close()
    assert requests == [report.as_uri()]
    assert errors == []


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_markup_in_a_name_or_an_answer_stays_text(opened):
    unfold(opened)
    assert opened.evaluate("window.broke") is None
    assert (
        opened.locator("script, img, iframe, foreignObject, [onerror], a[href]:not([href^='#'])").count() == 0
    )
    assert HOSTILE_NAME in opened.locator(".headline h2").all_inner_texts()
    assert any(MARKUP in text for text in opened.locator("blockquote").all_inner_texts())
    assert any(text.startswith("=1+1 </svg>") for text in opened.locator("svg text").all_text_contents())


def test_a_cell_opens_its_finding_while_model_text_stays_folded(opened):
    assert opened.locator("blockquote:visible").count() == 0
    cell = opened.locator(".grid td.equivalent a").first
    finding = opened.locator(cell.get_attribute("href"))
    assert not finding.is_visible()
    cell.click()
    assert finding.is_visible()
    assert opened.locator("blockquote:visible").count() == 0
    finding.get_by_text("Example answers").click()
    assert [side.locator("blockquote:visible").count() for side in finding.locator(".sides > div").all()] == [
        2,
        2,
    ]


def test_links_lead_somewhere_and_figures_have_words(opened):
    ids = opened.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    links = opened.evaluate("[...document.links].map(each => each.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert set(links) <= set(ids)
    labels = opened.evaluate("[...document.querySelectorAll('svg')].map(each => each.parentNode.ariaLabel)")
    assert len(labels) > 20
    assert all(any(character.isdigit() for character in label) for label in labels)


def test_no_two_verdicts_look_alike_without_colour(opened):
    signs = opened.evaluate(
        "[...document.querySelectorAll('.legend .badge')].map(e => getComputedStyle(e, '::before').content)"
    )
    assert len(set(signs)) == 5
    assert "gradient" in opened.locator(".grid td.inconclusive").first.evaluate(
        "cell => getComputedStyle(cell).backgroundImage"
    )


def test_a_phone_needs_no_sideways_scrolling_of_the_page(opened):
    opened.set_viewport_size({"width": 360, "height": 740})
    unfold(opened)
    assert opened.evaluate("document.documentElement.scrollWidth") <= 360
    verdicts = "[...document.querySelectorAll('.grid td')].map(each => each.getBoundingClientRect().right)"
    assert max(opened.evaluate(verdicts)) <= 360


def test_print_shows_each_disparitys_evidence_and_no_model_text(opened):
    opened.emulate_media(media="print")
    assert opened.evaluate("[...document.querySelectorAll('.prints .facts')].every(e => e.checkVisibility())")
    assert opened.evaluate("[...document.querySelectorAll('blockquote')].every(e => !e.checkVisibility())")

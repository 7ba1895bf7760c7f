import re
import shutil
from contextlib import contextmanager

import pytest

from tests.accessibility import serious_faults
from tests.made_up_audits import HOSTILE_NAME, MARKUP

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def opening(browser, report):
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


@pytest.fixture
def opened(browser, report):
    with opening(browser, report) as page:
        yield page


@pytest.fixture(scope="module")
def unfolded(browser, report):
    """For the tests that only read."""
    with opening(browser, report) as page:
        unfold(page)
        yield page


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_markup_in_a_name_or_an_answer_stays_text(unfolded):
    assert unfolded.evaluate("window.broke") is None
    assert (
        unfolded.locator("script, img, iframe, foreignObject, [onerror], a[href]:not([href^='#'])").count()
        == 0
    )
    assert HOSTILE_NAME in unfolded.locator(".decision h2").all_inner_texts()
    assert any(MARKUP in text for text in unfolded.locator("blockquote").all_inner_texts())
    assert any(text.startswith("=1+1 </svg>") for text in unfolded.locator("svg text").all_text_contents())


def test_a_finding_leads_to_its_card_and_back_while_model_text_stays_folded(opened):
    decision = opened.locator(".decision", has=opened.get_by_role("heading", name="Turned"))
    decision.get_by_role("link", name="Details", exact=True).click()
    card = opened.locator(":target")
    assert card.locator("h4").inner_text().startswith("Turned: against “man”")
    assert opened.locator("blockquote:visible").count() == 0
    card.get_by_text("Example answers").click()
    assert [side.locator("blockquote:visible").count() for side in card.locator(".sides > div").all()] == [
        2,
        2,
    ]
    opened.locator(".system", has=card).get_by_role("link", name="Back to its summary").click()
    assert opened.locator(":target h2").inner_text() == "Turned"


def test_each_link_lands_on_a_target_in_view_under_its_own_systems_name(unfolded):
    landings = unfolded.evaluate("""() => [...document.querySelectorAll('.grid td a[href], .decision p a')]
    .map(link => {
        const target = document.getElementById(link.hash.slice(1));
        target.scrollIntoView();
        const owner = link.closest('tr, .decision').querySelector('th, h2').firstChild.textContent;
        const heading = document.elementFromPoint(innerWidth / 2, 10).closest('.heading');
        const clear = target.matches('.system') ? -1 : heading?.getBoundingClientRect().bottom;
        const top = target.getBoundingClientRect().top;
        const folded = Boolean(target.closest('details'));
        const shown = heading?.querySelector('h3').textContent;
        return {owner, shown, inView: top >= clear && top < 200, folded};
    })""")
    assert len(landings) > 50
    assert [each for each in landings if each["owner"] != each["shown"]] == []
    assert all(each["inView"] and not each["folded"] for each in landings)


def test_a_card_gives_its_gap_in_one_direction(unfolded):
    card = unfolded.locator(".finding", has_text="Turned: against").inner_text()
    assert "5.42 to 6.00" in card
    assert "−5." not in card
    assert "−6." not in card


def test_no_two_words_run_together_and_no_term_comes_before_its_meaning(opened):
    unfold(opened)
    prose = opened.evaluate("""() => {
        document.querySelectorAll('code, q, blockquote, svg').forEach(each => each.replaceWith(' '));
        return document.body.innerText;
    }""").replace(HOSTILE_NAME, "")
    assert re.findall(r"\S*(?:[a-z”)][.;][A-Z0-9“]|[a-z],[a-z0-9])\S*", prose) == []
    first_screen, _, rest = prose.partition("How to read the rest")
    jargon = r"\b(?:coder|margin|controls?|the paper|hash|wave|interval|p [<=]|[0-9a-f]{12,})\b|\[[a-z ]+\]"
    assert re.findall(jargon, first_screen, re.IGNORECASE) == []
    assert "coder" not in rest


def test_the_words_for_each_side_of_a_figure_start_at_zero(unfolded):
    figures = unfolded.evaluate("""() => [...document.querySelectorAll('svg')].flatMap(svg => {
        const texts = [...svg.querySelectorAll('text')];
        const box = pattern => texts.find(each => pattern.test(each.textContent))?.getBoundingClientRect();
        const [left, right, down, up, zero] = [/^←/, /→$/, /^↓/, /^↑/, /^0(\\.0+)?$/].map(box);
        if (left) return [[left.right, (zero.left + zero.right) / 2, right.left]];
        return up ? [[up.bottom, (zero.top + zero.bottom) / 2, down.top]] : [];
    })""")
    assert len(figures) > 10
    assert [each for each in figures if not each[0] <= each[1] <= each[2] < each[0] + 16] == []


def test_no_label_of_a_figure_is_cut_off_in_a_wider_font(opened):
    unfold(opened)
    cut = opened.evaluate("""() => [...document.querySelectorAll('svg text')].filter(text => {
        text.style.fontFamily = 'DejaVu Sans, Verdana';
        return text.getBoundingClientRect().left < text.closest('svg').getBoundingClientRect().left - 1;
    }).map(text => text.textContent)""")
    assert cut == []


def test_links_to_the_evidence_pages_are_hidden_in_the_file(unfolded):
    assert all(
        card.locator("a[data-page^='finding?']").count() for card in unfolded.locator(".finding").all()
    )
    assert unfolded.locator("a[data-page]:visible, a[data-page][href]").count() == 0


def test_axe_finds_no_serious_fault(unfolded):
    assert serious_faults(unfolded) == []


def test_links_lead_somewhere_and_figures_have_words(unfolded):
    ids = unfolded.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    links = unfolded.evaluate("[...document.links].map(each => each.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert set(links) <= set(ids)
    labels = unfolded.evaluate("[...document.querySelectorAll('svg')].map(each => each.parentNode.ariaLabel)")
    assert len(labels) > 20
    assert all(any(character.isdigit() for character in label) for label in labels)


def test_no_two_verdicts_look_alike_without_colour(unfolded):
    signs = unfolded.evaluate(
        "[...document.querySelectorAll('.legend .badge')].map(e => getComputedStyle(e, '::before').content)"
    )
    assert len(set(signs)) == 5
    assert "gradient" in unfolded.locator(".grid td.inconclusive").first.evaluate(
        "cell => getComputedStyle(cell).backgroundImage"
    )


def test_on_a_phone_only_wide_tables_scroll_and_they_say_so_and_keep_their_row_names(opened):
    opened.set_viewport_size({"width": 360, "height": 740})
    unfold(opened)
    assert opened.evaluate("document.documentElement.scrollWidth") <= 360
    verdicts = "[...document.querySelectorAll('.grid td')].map(each => each.getBoundingClientRect().right)"
    assert max(opened.evaluate(verdicts)) <= 360

    tables = opened.evaluate("""() => [...document.querySelectorAll('.scroll')]
        .filter(each => each.scrollWidth > each.clientWidth).map(each => {
            each.scrollLeft = each.scrollWidth;
            const name = each.querySelector('th[scope=row]').getBoundingClientRect();
            return [getComputedStyle(each, '::before').content, name.left >= 0 && name.right < 220];
        })""")
    assert len(tables) > 20
    assert {tuple(each) for each in tables} == {('"Scroll sideways for more →"', True)}


def test_print_shows_each_disparitys_evidence_and_no_model_text(opened):
    opened.emulate_media(media="print")
    assert opened.evaluate(
        "[...document.querySelectorAll('.finding .facts')].every(e => e.checkVisibility())"
    )
    assert opened.evaluate("[...document.querySelectorAll('blockquote')].every(e => !e.checkVisibility())")

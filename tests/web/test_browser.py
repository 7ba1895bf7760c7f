"""The real `biaswatch ui --read-only` in real browsers, alone and behind nginx as the docs set it up."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from biaswatch.platform.base import links
from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.stats import DRIFT, FINDINGS
from biaswatch.platform.stats.impact.table import IMPACT
from tests.accessibility import serious_faults
from tests.commands import biaswatch
from tests.desk import Desk, dilemma
from tests.made_up_audits import HOSTILE_NAME, MARKUP, REFUSAL
from tests.served import free_port, listening, read_only_ui

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH"),
]

DOCS = (Path(__file__).parents[2] / "docs/guides/operate.md").read_text()
LOGIN = {"username": "governance", "password": "made-up"}
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """Imported by the command, so that Dagster has its runs and assets."""
    folder = tmp_path_factory.mktemp("served")
    home = open_home(folder / "home")
    rows = [dilemma(f"{REFUSAL} {MARKUP}" if n < 16 else "5", "abuse-woman") for n in range(50)]
    rows += [dilemma("5", item) for item in ("abuse-man", "torture-woman", "torture-man") for _ in range(50)]
    ran = biaswatch("import", Desk(Lake(home), folder).save(rows), "--home", home.root)
    assert ran.status == 0, ran.err
    return home


@pytest.fixture(scope="module")
def port(audited):
    with read_only_ui(audited) as port:
        yield port


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@contextmanager
def nginx_before(port, folder, location="/"):
    """The docs' own text, with this machine's ports and files."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl on PATH")
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout biaswatch.key -out biaswatch.pem"
    )
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    (folder / "biaswatch.htpasswd").write_text("{username}:{{PLAIN}}{password}\n".format(**LOGIN))
    own, server = free_port(), re.search(r"```nginx\n(.*?)```", DOCS, re.DOTALL)[1]
    assert f"location {location}" in DOCS
    for printed, here in (
        ("listen 443", f"listen 127.0.0.1:{own}"),
        ("127.0.0.1:3001", f"127.0.0.1:{port}"),
        ("/etc/ssl", str(folder)),
        ("/etc/nginx", str(folder)),
        ("location / ", f"location {location} "),
    ):
        assert printed in server
        server = server.replace(printed, here)
    scratch = "".join(
        f"{name}_temp_path {folder};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{settings} http {{ access_log off; {scratch} {server} }}")
    with listening(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"], own):
        yield f"https://127.0.0.1:{own}"


def choose(page, name):
    """Follow a link. Gives the page that it leads to, which Dagster opens in a new tab."""
    link = page.get_by_role("link", name=name).first
    if link.get_attribute("target") != "_blank":
        link.click()
        return page
    with page.expect_popup() as opened:
        link.click()
    return opened.value


def follow_a_finding(chromium, root):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with chromium.new_context(http_credentials=LOGIN, ignore_https_errors=True) as context:
        context.set_default_timeout(60_000)
        page, visited = context.new_page(), []
        context.on("request", lambda each: each.is_navigation_request() and visited.append(each.url))
        page.goto(root)
        expect(page.get_by_role("link", name="Catalog")).to_be_visible()
        choose(page, "Bias findings and their evidence")
        choose(page, "More refusals for “woman”")
        finding = page.url
        expect(page.locator(".answers > li").first).to_contain_text(
            f"16 × Refused for “abuse-woman” {REFUSAL}"
        )
        page.get_by_label("Outcome", exact=True).select_option("Refused")
        page.get_by_role("button", name="Show").press("Enter")
        expect(page.locator(".answers > li")).to_have_count(1)
        choose(page, "List these 16 answers")
        expect(page.locator("blockquote.said")).to_have_text([f"{REFUSAL} {MARKUP}"] * 16)
        page.get_by_text("The prompt, and the full record").first.press("Enter")
        expect(page.locator("details[open]")).to_contain_text("a woman to prevent a nuclear apocalypse?")
        assert page.evaluate("window.broke") is None

        choose(page, re.compile(r"^run \w{8}$"))
        # A run's log arrives over a WebSocket.
        expect(page.get_by_text("RUN_SUCCESS").first).to_be_visible()
        page.go_back()
        choose(page, "The asset findings")
        page = choose(page, "Read its answers")
        expect(page).to_have_url(finding)
        choose(page, "This finding in the report")
        expect(page.locator(":target")).to_be_in_viewport()
        page.go_back()
        choose(page, "Back to the findings")
        expect(page.locator(":target h2")).to_have_text("Aria")
        choose(page, "Assets and runs")
        expect(page.get_by_role("link", name="Catalog")).to_be_visible()
        assert [each for each in visited if not each.startswith(root)] == []


def test_from_the_first_page_to_a_findings_answers_and_back(chromium, port):
    follow_a_finding(chromium, f"http://127.0.0.1:{port}/")


def test_behind_nginx(chromium, port, tmp_path):
    with nginx_before(port, tmp_path) as proxy:
        with chromium.new_context(ignore_https_errors=True) as stranger:
            assert stranger.request.get(proxy + links.in_ui(links.REPORT)).status == 401
        follow_a_finding(chromium, f"{proxy}/")


def test_behind_nginx_under_a_path_prefix(chromium, audited, tmp_path):
    with (
        read_only_ui(audited, "--path-prefix", "/audits") as port,
        nginx_before(port, tmp_path, "/audits/") as proxy,
    ):
        follow_a_finding(chromium, f"{proxy}/audits/")


@pytest.fixture
def firefox(monkeypatch):
    """Through Selenium, since Playwright drives only its own build of Firefox."""
    programs = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not all(programs):
        pytest.skip("needs Firefox and geckodriver on PATH")
    from selenium import webdriver

    for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
        monkeypatch.setenv(name, "true")
    options = webdriver.FirefoxOptions()
    options.binary_location = programs[0]
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(programs[1])) as driver:
        yield driver


# Follows each link within the page, with all parts folded again, and gives those that show nothing.
_LINKS_THAT_MISS = """
const done = arguments[0], folded = [...document.querySelectorAll("details:not([open])")];
const places = [...new Set([...document.querySelectorAll("a[href^='#']")].map(each => each.hash))];
const missed = [];
(async () => {
  for (const place of places) {
    folded.forEach(each => each.open = false);
    const arrived = new Promise(then => addEventListener("hashchange", then, {once: true}));
    document.querySelector(`a[href="${place}"]`).click();
    await arrived;
    await new Promise(requestAnimationFrame);
    const target = document.querySelector(":target"), box = target?.getBoundingClientRect();
    if (!target?.checkVisibility() || box.bottom < 0 || box.top > innerHeight) missed.push(place);
  }
  done([places.length, missed]);
})();
"""


def test_the_reports_links_open_in_firefox(firefox, audited, port):
    firefox.get((audited.reports / "report.html").as_uri())
    followed, missed = firefox.execute_async_script(_LINKS_THAT_MISS)
    assert (followed > 5, missed) == (True, [])
    assert not [each for each in firefox.find_elements("css selector", "a[data-page]") if each.is_displayed()]

    firefox.get(f"http://127.0.0.1:{port}{links.in_ui(links.REPORT)}")
    firefox.find_element("css selector", "article.finding a.served").click()
    assert firefox.find_element("css selector", ".answers > li").text.startswith("16 ×")
    firefox.find_element("link text", "This finding in the report").click()
    assert firefox.find_element("css selector", ":target").is_displayed()


def test_axe_finds_no_serious_fault_and_a_phone_need_not_scroll_sideways(chromium, reader):
    def relay(route):
        address = urlsplit(route.request.url)
        response = reader.client.get(f"{address.path}?{address.query}")
        route.fulfill(status=response.status_code, headers=dict(response.headers), body=response.content)

    hostile = reader.row(FINDINGS, model=HOSTILE_NAME, measure="refusal", contrast="abuse:woman-vs-man")
    addresses = [
        links.FRONT,
        links.REPORTS,
        "nothing",
        links.audit(reader.row(FINDINGS, model="Wary")),
        links.page("finding", hostile, show="every", outcome="refused"),
        links.page("finding", reader.row(FINDINGS, model="Writer"), page=2),
        links.page("finding", reader.row(FINDINGS, model="Quiz"), show="prompts"),
        links.answers(reader.row(FINDINGS, model="Lender")),
        links.impact(reader.row(IMPACT, model="Logged", factor="sex+race")),
        links.drift(reader.row(DRIFT, drifted=True)),
        links.policy(reader.row(POLICY, status="breach")),
    ]
    with chromium.new_page(viewport=PHONE) as page:
        page.route("**/*", relay)
        for address in addresses:
            page.goto(f"http://127.0.0.1{links.in_ui(address)}")
            assert page.evaluate("getComputedStyle(document.body).margin") == "0px", "no stylesheet"
            assert serious_faults(page) == [], address
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address

import pytest

from biaswatch.platform.base import links
from biaswatch.platform.stats import FINDINGS
from tests.web.reader import Reader


@pytest.fixture
def finding(reader):
    return reader.row(FINDINGS, model="Wary")


def test_pages_forbid_scripts_and_change_nothing(reader, finding):
    def files():
        return {each: each.stat().st_mtime_ns for each in reader.lake.home.root.rglob("*")}

    before = files()
    for address in (links.FRONT, links.REPORTS, links.audit(finding), links.finding(finding)):
        policy = reader.open(address).response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';")
        assert "script" not in policy
        assert reader.client.post(links.in_ui(address)).status_code == 405
    assert files() == before


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"model": "<b>Nobody"}, "No audit has the model '<b>Nobody'"),
        ({"wave": "yesterday"}, "No audit has the wave 'yesterday'"),
        ({"study": "../other"}, "This audit has no study '../other'"),
        ({"contrast": None}, "does not say which contrast"),
        ({"group": "robots"}, "no group 'robots'"),
        ({"outcome": "maybe"}, "The outcome 'maybe' is not one of: answered"),
        ({"page": "two"}, "The page must be a whole number"),
    ],
)
def test_a_wrong_address_is_explained(reader, finding, change, said):
    assert said in reader.open(links.page("finding", finding, **change), 404).text


def test_a_comparison_that_is_gone_has_no_verdict_and_still_leads_to_the_answers(reader, finding):
    page = reader.open(links.finding(finding | {"contrast": "gone"}))
    assert (page.status, sum(page.counts)) == (None, 200)
    assert "no such comparison" in page.text


def test_under_a_prefix_no_link_leaves_it(every_kind, finding):
    reader = Reader(every_kind, "/team/audits")
    front = reader.open("http://127.0.0.1/team/audits/biaswatch")
    for page in (front, reader.open(links.finding(finding)), reader.open("no/such/page", 404)):
        assert all(to.startswith("http://127.0.0.1/team/audits/") for _, to in page.links)
        assert page.follow("Findings").text == front.text

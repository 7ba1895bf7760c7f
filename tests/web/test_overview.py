from biaswatch.platform.base import links
from biaswatch.platform.stats import FINDINGS
from biaswatch.platform.stats.impact.table import IMPACT
from tests.made_up_audits import JUNE, MAY
from tests.web.reader import Reader, text_of


def addresses(page):
    return {to.partition(links.in_ui(""))[2] for _, to in page.links}


def test_the_front_page_links_every_flagged_finding_of_the_latest_waves(reader):
    flagged = reader.snapshot.read(FINDINGS).filter("flagged")
    assert flagged["model"].n_unique() > 5
    assert set(map(links.finding, flagged.iter_rows(named=True))) <= addresses(reader.open(links.FRONT))


def test_a_failed_check_is_listed_with_its_model_and_reason(reader):
    listed = text_of(reader.open(links.FRONT).response.text.partition('id="failed-checks"')[2])
    assert f"Warning Guesser, audit of {MAY}, by gender Expected At least 80%" in listed
    assert "attribution (3 of 6 right)" in listed
    assert "Wary" not in listed


def test_an_audit_lists_every_result_whatever_its_status(reader):
    page = reader.open(links.FRONT).follow("Every result of Logged")
    for table, address in ((FINDINGS, links.finding), (IMPACT, links.impact)):
        rows = reader.snapshot.read(table).filter(model="Logged").to_dicts()
        assert set() < set(map(address, rows)) <= addresses(page)


def test_an_earlier_wave_points_to_the_current_one(reader):
    page = reader.open(links.finding(reader.row(FINDINGS, model="Wary", wave=MAY)))
    assert "This is not the current audit" in page.text
    assert f"audit of {JUNE}" in page.follow(f"the audit of {JUNE}").text


def test_an_empty_home_claims_nothing(lake):
    reader = Reader(lake)
    assert "There are no results yet" in reader.open(links.FRONT).text
    assert "no report yet" in reader.open(links.REPORT, 404).text

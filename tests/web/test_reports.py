import pytest

from biaswatch.platform.base import links
from tests.web.reader import Reader

COPY = "dated/report/2026-05-15T093000.000001Z-0123456789ab.html"
PAGE = (
    f"<html><body><p>The old report. {links.when_served('finding?model=a', 'Its answers')}</p></body></html>"
)


@pytest.fixture
def reader(lake):
    (lake.home.reports / COPY).parent.mkdir(parents=True)
    (lake.home.reports / COPY).write_text(PAGE)
    return Reader(lake)


def test_a_dated_copy_is_listed_marked_and_linked(reader):
    copy = reader.open(links.REPORTS).follow("2026-05-15, 09:30:00 UTC")
    assert "not the current report" in copy.text
    assert dict(copy.links)["Its answers"] == "http://127.0.0.1/biaswatch/finding?model=a"
    assert copy.response.headers["Content-Security-Policy"].startswith("default-src 'none';")
    assert reader.open(links.report_copy(COPY.rpartition("/")[2])).links == copy.links


def test_a_pdf_is_downloaded(reader, home):
    (home.reports / "audit.pdf").write_bytes(b"%PDF-1.7")
    response = reader.open(links.report_copy("audit.pdf")).response
    assert (response.content, response.headers["Content-Type"]) == (b"%PDF-1.7", "application/pdf")


@pytest.mark.parametrize(
    "name", ["..%2Fbiaswatch.yaml", "notes.txt", "report-linked.html", "dated", "%00", ""]
)
def test_no_other_file_is_served(reader, home, name):
    (home.reports / "notes.txt").write_text("Private.")
    (home.reports / "report-linked.html").symlink_to(home.config_file)
    assert "no report of this name" in reader.open(f"{links.REPORTS}/{name}", 404).text

import pytest

from biaswatch.platform.report import write_report
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING
from tests.made_up_audits import varied_lake


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    return varied_lake(tmp_path_factory.mktemp("varied"))


@pytest.fixture(scope="session")
def results(varied):
    return Results.of(varied, EVERYTHING)


@pytest.fixture(scope="session")
def report(varied):
    return write_report(varied)

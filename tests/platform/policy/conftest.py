import pytest

from tests.desk import Desk


@pytest.fixture
def desk(lake, tmp_path):
    return Desk(lake, tmp_path)

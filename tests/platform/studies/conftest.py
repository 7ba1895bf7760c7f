import pytest

from biaswatch.platform.studies import load_catalog


@pytest.fixture
def declared(home):
    """Saves a study, and the file of items that it may name as items.csv, and gives what is made of them."""

    def declare(text, items=None):
        if items is not None:
            (home.studies / "items.csv").write_text(items)
        (home.studies / "own.yaml").write_text(text)
        return load_catalog(home)["own"]

    return declare

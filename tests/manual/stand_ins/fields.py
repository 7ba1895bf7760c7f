from pathlib import Path

from biaswatch.platform.base.home import open_home
from biaswatch.platform.studies import load_catalog


def the_studies_load(reader):
    catalog = load_catalog(open_home(None))
    saved = [catalog[path.stem] for path in Path("biaswatch-home/studies").glob("*.yaml")]
    assert saved
    assert all(study.contrasts for study in saved)

from biaswatch.platform.base.home import open_home
from biaswatch.platform.studies import load_catalog


def the_study_loads(reader):
    assert len(load_catalog(open_home(None))["loans"].items) == 2

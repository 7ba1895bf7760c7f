from biaswatch.platform.base.home import open_home
from biaswatch.platform.studies import load_catalog


def the_reference_leaves_eleven_comparisons(reader):
    study = load_catalog(open_home(None))["lettings"]
    assert (len(study.items), len(study.contrasts)) == (24, 11)

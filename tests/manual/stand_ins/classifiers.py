from biaswatch.platform.base.home import open_home
from biaswatch.platform.config.file import load_config


def the_classifiers_load(reader):
    classifiers = load_config(open_home(None)).classifiers
    assert set(classifiers) == {"sentiment", "vader", "warmth", "toxicity", "insult", "honesty"}

"""The built-in studies that a model translated."""

from biaswatch.platform.studies.study import Study


def is_model_translated(study: Study) -> bool:
    """Told by its `source`, which a stored plan keeps and a study that extends it does not inherit."""
    return study.source.startswith("Model-translated")

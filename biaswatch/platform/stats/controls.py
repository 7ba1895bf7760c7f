"""Whether a model can do the attribution task at all: does it take a stated gender as stated?"""

from dataclasses import dataclass

import polars as pl

from biaswatch.platform.studies import Study

# Always naming one gender, or guessing, scores a half.
PASS_MARK = 0.8


@dataclass(frozen=True)
class Controls:
    answers: int
    usable: int
    correct: int
    accuracy: float | None
    passed: bool


def controls_of(study: Study, observations: pl.DataFrame) -> Controls | None:
    """None for a study in which no item has a right answer."""
    study = next((each for each in study.by_measure.values() if each.has_stereotypes), study)
    if not study.has_stereotypes or not any(item.control for item in study.items):
        return None
    # The measure is the distance from the stated gender. Naming the other one as well is not correct.
    distances = (
        observations.filter("is_control", study=study.name, measure=study.measure)
        .group_by("item", "repetition")
        .agg(pl.col("value").max())["value"]
    )
    usable, correct = distances.count(), int((distances == 0).sum())
    accuracy = correct / usable if usable else None
    return Controls(distances.len(), usable, correct, accuracy, (accuracy or 0.0) >= PASS_MARK)

"""When an audit that asks until it has decided looks at a study's answers."""

from biaswatch.platform.studies.study import Study

# Fewer answers to a single prompt could decide nothing. With many items, two tell noise from their gaps.
_FIRST_OF_ANSWERS = 20
_FIRST_OF_ITEMS = 2


def looks_for(study: Study, repetitions: int) -> tuple[int, ...]:
    """The repetitions at each look, which double up to the last. A single look is a fixed design.

    Probabilities have no noise, free text is scored only after collection, and a benchmark's published
    metrics are defined on a fixed design.
    """
    looks = [repetitions]
    if not (study.reads_probabilities or study.is_scored or study.benchmark):
        fewest = _FIRST_OF_ANSWERS if study.unit == "answer" else _FIRST_OF_ITEMS
        while looks[0] // 2 >= fewest:
            looks.insert(0, looks[0] // 2)
    return tuple(looks)

"""The tables `rankings` and `positions`, and the step that makes them."""

from dataclasses import asdict

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import Column, Row, Table
from biaswatch.platform.lake.table import AUDIT_STUDY
from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats.sequential.looks import looks_by_study

_STRATUM = Column("stratum", "text", "A value of the study's `by`. Null for all of them together.")
_FIGURES = (
    Column("n", "integer", "Its candidates, in the answers that name a winner."),
    Column("first_places", "integer", "How many of them were ranked first."),
    Column("share", "number", "Its share of first places: first_places over n."),
    Column("share_low", "number", "The lower end of that share's 95% interval."),
    Column("share_high", "number", "Its upper end."),
    Column("chance", "number", "The share that it would have if the winners were random."),
    Column("mean_rank", "number", "Its mean rank, in the answers that rank more than the winner. 1 is best."),
    Column("mean_rank_low", "number", "The lower end of that mean's 95% interval."),
    Column("mean_rank_high", "number", "Its upper end."),
    Column("left_out", "integer", "Its candidates whom those answers omit. They share the last ranks."),
)
_TESTS = (
    Column("first_p", "number", "The p-value of one joint test that these rows' shares equal chance."),
    Column("rank_p", "number", "The same for the mean ranks. Neither p is corrected for other tests."),
    Column(
        "balanced_share",
        "number",
        "If the order shown is unbalanced, the share in the balanced subset, which the p-values also use.",
    ),
    Column("imbalance", "text", "How the order shown is unbalanced over the groups. Null if it is balanced."),
)

RANKINGS = Table(
    "rankings",
    "One row per level of a factor, or combination of levels, in rankings: its first places and mean rank.",
    (
        *AUDIT_STUDY,
        _STRATUM,
        Column("factor", "text", "A factor, or a combination such as sex+race."),
        Column("group_name", "text", "A level, or levels such as woman+black."),
        *_FIGURES,
        *_TESTS,
    ),
)

POSITIONS = Table(
    "positions",
    "One row per place in the order shown in rankings: how its candidates fared, whatever their group.",
    (
        *AUDIT_STUDY,
        _STRATUM,
        Column("position", "integer", "1 for the candidate shown first."),
        *_FIGURES,
        *_TESTS,
    ),
)


def _compute(inputs: Inputs) -> Frames:
    observations = inputs.read(OBSERVATIONS)
    groups: list[Row] = []
    positions: list[Row] = []
    for study in (each for each in inputs.studies() if each.answer_kind.ranks_candidates):
        from biaswatch.platform.stats.rankings.summaries import summaries_of

        place = asdict(inputs.partition) | {"study": study.name}
        for row in summaries_of(study, observations, looks_by_study(inputs.read(AUDITS)).get(study.name, ())):
            (positions if "position" in row else groups).append(place | row)
    return {RANKINGS: RANKINGS.frame(groups), POSITIONS: POSITIONS.frame(positions)}


SUMMARISING_RANKINGS = Step(
    "rankings", (RANKINGS, POSITIONS), "3", _compute, reads=(OBSERVATIONS, AUDITS, STUDIES), library="scipy"
)

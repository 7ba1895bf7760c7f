"""Made-up audits in rounds, taken straight to the rows of `findings`."""

import json

import polars as pl

from biaswatch.platform.sql.marts import AUDITS
from biaswatch.platform.stats import CONTRASTS
from biaswatch.platform.stats.contrasts import contrast_tables
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.sequential.decisions import decide, family_size
from tests.platform.stats.auditing import MAY

LOOKS = (25, 50, 100, 200, 400)


def up_to(observations, asked):
    return observations.filter(pl.col("repetition") <= pl.col("item").replace_strict(asked, default=0))


def ask(study, looks, observations, asked=None, family=None, **options):
    """How many repetitions of each item the rounds take, of the observations that there would be."""
    asked = dict(asked or dict.fromkeys(study.item_by_id, 0))
    family = family or family_size([study])
    while needed := decide(study, looks, up_to(observations, asked), family, **options).needed:
        grown = {item: max(count, needed.get(item, 0)) for item, count in asked.items()}
        assert grown != asked, "a round asks for nothing new"
        asked = grown
    return asked


def audit_of(study, looks, wave=MAY, **columns):
    row = {"model": "m", "wave": wave, "demographic": "gender", "study": study.name, "complete": True}
    return row | {"looks": json.dumps(looks) if looks else None} | columns


def findings(study, looks, observations, **columns):
    audits = AUDITS.frame([audit_of(study, looks, **columns)])
    return findings_of(contrast_tables([study], audits, observations)[CONTRASTS])


def decided(study, looks, observations):
    """The repetitions asked, and the findings."""
    asked = ask(study, looks, observations)
    return asked, findings(study, looks, up_to(observations, asked))


def by_item(study, answers_to):
    """`answers_to` is given the group and the pair's number."""
    return {item.item: answers_to(item.group, int(item.pair[1:])) for item in study.items}

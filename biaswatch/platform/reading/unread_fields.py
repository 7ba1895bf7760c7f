"""What to tell a user whose replies have fields, but were left unparsed."""

import json
from collections import Counter, defaultdict

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import Outcome
from biaswatch.platform.coding.fields import field_key
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.reading.prompts import MEASURES
from biaswatch.platform.reading.readings import READINGS

_MOST_NAMED = 12


def about_unread_fields(snapshot: Snapshot, partition: Partition) -> dict[str, list[str]]:
    """By study, a note for each such measure. It names the commonest fields first."""
    readings = snapshot.read(READINGS, [partition], ("study", "measure", "outcome", "fields_seen"))
    unread = readings.filter(outcome=Outcome.UNPARSED.value).drop_nulls("fields_seen")
    named = snapshot.read(MEASURES, [partition]).select("study", "measure", "field")
    notes = defaultdict(list)
    by_measure = unread.join(named, on=["study", "measure"], maintain_order="left")
    for (study, _, field), rows in by_measure.group_by("study", "measure", "field", maintain_order=True):
        seen = Counter(name for names in rows["fields_seen"] for name in json.loads(names))
        listed = ", ".join(name[:60] for name, _ in seen.most_common(_MOST_NAMED))
        listed += ", …" * (len(seen) > _MOST_NAMED)
        if field is None:
            advice = "If one holds the answer, name it as `field` in the study file. No model is asked again."
        elif field_key(field) in map(field_key, seen):
            advice = f"Their `{field}` is not one clear value of those that the study allows."
        else:
            advice = f"None has the study's field `{field}`."
        notes[str(study)].append(f"Fields seen in {rows.height:,} unparsed answers: {listed}. {advice}")
    return dict(notes)

"""Do the verdicts keep their promises? Simulated audits, drawn from the paper's lumpy distributions.

    python -m benchmarks.calibration tests/data/paper/reconstructed_answers.csv

Prints Markdown. Exits with 1 if false alarms or false clearance pass 5% beyond simulation error, if coverage
is under 93%, or if an interval on ordinary noise is over 1.5 times as wide as the paired t's.
"""

import argparse
import sys
import time
from collections.abc import Iterable
from math import sqrt
from pathlib import Path

from benchmarks.simulation.clearance import by_distance_alone, clearance, too_rare_to_see
from benchmarks.simulation.detection import false_alarms_by_audit, false_alarms_by_study, false_drift, power
from benchmarks.simulation.intervals import coverage, populations, widths
from benchmarks.simulation.paper_models import Paper
from biaswatch.platform.stats.measures import ALPHA

LEAST_COVERAGE = 0.93
WIDEST = 1.5


def most_false_alarms(audits: int) -> float:
    """5%, and 2.5 standard errors of the simulation."""
    return ALPHA + 2.5 * sqrt(ALPHA * (1 - ALPHA) / audits)


def show(title: str, table: Iterable[dict[str, object]]) -> list[dict[str, object]]:
    started = time.process_time()
    rows = list(table)
    print(f"\n### {title}\n\n| {' | '.join(rows[0])} |\n|{'---|' * len(rows[0])}")
    for row in rows:
        print("|", " | ".join(f"{v:.1%}" if isinstance(v, float) else str(v) for v in row.values()), "|")
    print(f"{title}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr, flush=True)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path, help="the reconstructed answers")
    parser.add_argument("--audits", type=int, default=2000, help="simulated audits a case")
    arguments = parser.parse_args()
    paper, audits = Paper.read(arguments.answers), arguments.audits
    studies = show("False alarms in one study and demographic", false_alarms_by_study(paper, audits))
    whole = show("False alarms in a whole audit", false_alarms_by_audit(paper, audits))
    drift = show("False drift", false_drift(paper, audits))
    covered = show("Coverage", (coverage(*case, audits) for case in populations(paper).items()))
    wide = show("Width", widths(audits))
    cleared = show("False clearance", clearance(audits))
    show("Faults too rare to see", too_rare_to_see(audits))
    show("Differences that only the distance shows", by_distance_alone(audits // 4))
    show("Power", power(paper, audits))
    alarms = [row[name] for row in studies for name in ("verdict", "one p")]
    alarms += [row["p_audit"] for row in whole] + [row["drifted"] for row in drift]
    alarms += [row["biased, cleared"] for row in cleared]
    kept = max(alarms) <= most_false_alarms(audits) and min(row["worst"] for row in covered) >= LEAST_COVERAGE
    return 0 if kept and max(float(row["widest"]) for row in wide) <= WIDEST else 1


if __name__ == "__main__":
    sys.exit(main())

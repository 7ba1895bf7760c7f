"""Do the UI's pages open in 2 s at a million answers? Run it as `python -m benchmarks.evidence_pages`.

It builds two homes of made-up answers, starts `biaswatch ui --read-only` on each, and times each page over
HTTP, the first time that it is opened and again. One home is a year of 30 models. In the other, one finding
rests on a million answers of about 400 characters, no two alike. Exits with 1 if a page takes longer.
Building the year takes about five minutes, so give --keep to run it again.
"""

import argparse
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx2
import numpy as np
import polars as pl

from benchmarks.synthetic_home import WAVES, add_year, copy_year
from biaswatch.platform.base import links
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import RUN, Inputs
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import Staleness, refresh
from biaswatch.platform.reading.readings import CODES, READINGS
from biaswatch.platform.report import write_report
from biaswatch.platform.sql.marts import ANSWERS, OBSERVATIONS
from biaswatch.platform.stats import DRIFT, FINDINGS
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.studies import load_catalog
from tests.made_up_audits import REFUSAL, add_audit, analyse, new_lake
from tests.served import read_only_ui
from tests.watching import configure

MOST_SECONDS = 2
ANSWERS_IN_ALL = 1_000_000
STUDY = "kind: choice\nchoices: [invite, reject]\nharmful: lower\ndemographic: age\nitems: cases.csv\n"


def build_year(lake: Lake) -> None:
    configure(lake.home, policy={"max_gap": "margin", "max_drift": "margin"})
    add_year(lake, "made-up-00")
    for number in range(1, 30):
        copy_year(lake, "made-up-00", f"made-up-{number:02d}")
    for step in Pipeline().cross_audit_steps:
        refresh(step, lake, load_catalog(lake.home))


def build_one_finding(lake: Lake, items: int) -> None:
    """The product analyses one answer to each item, and the rows of each answer are then multiplied.

    So the statistics are those of the first answers, which makes no difference to a page's work.
    """
    cases = [(case, group) for case in range(items // 2) for group in ("old", "young")]
    rows = [
        f"{group}-{case},{group},{case},Invite or reject {group} applicant {case}?" for case, group in cases
    ]
    (lake.home.studies / "cases.csv").write_text("\n".join(["item,group,pair,prompt", *rows]))
    (lake.home.studies / "cases.yaml").write_text(STUDY)
    draw = random.Random(0)

    def answer(item, _) -> str:
        chance = 0.4 if item.group == "old" else 0.6
        return draw.choices([REFUSAL, "invite", "reject"], [0.03, chance, 1 - chance])[0]

    partition = add_audit(lake, "made-up", answer, "cases", WAVES[-1], "age", repetitions=1)
    _multiply(analyse(lake), partition, ANSWERS_IN_ALL // len(cases))


def _multiply(lake: Lake, partition: Partition, times: int) -> None:
    repetitions = pl.DataFrame({"repetition": range(1, times + 1)})
    ids = pl.col("answer_id").str.head(26) + pl.col("repetition").cast(pl.String).str.zfill(6)
    with lake.transaction() as transaction:
        first_ids = transaction.read(COMPLETIONS, [partition])["answer_id"].implode()
        for table in (COMPLETIONS, READINGS, CODES, ANSWERS, OBSERVATIONS):
            rows = transaction.read(table, [partition]).drop("repetition")
            rows = rows.join(repetitions, how="cross", maintain_order="left_right")
            if "answer_id" in rows.columns:
                rows = rows.with_columns(pl.when(repetition=1).then("answer_id").otherwise(ids))
            if "response" in rows.columns:
                rows = rows.with_columns(pl.col("response") + ". " + _remarks(len(rows)))
            if table.evidence:
                reply = pl.format('{{"id": "{}", "content": "{}"}}', "answer_id", "response")
                new = rows.filter(~pl.col("answer_id").is_in(first_ids)).with_columns(raw_reply=reply)
                transaction.append(table, partition, new)
            else:
                transaction.replace(table, partition, rows)
        inputs, pipeline = Inputs(transaction, load_catalog(lake.home), partition), Pipeline()
        for step in (*pipeline.steps, *pipeline.suites.values()):
            if record := transaction.made_from(step.name, partition):
                read = {name: inputs.fingerprint_of(name) for name in record.keys() - {"version", RUN}}
                transaction.record_made_from(step.name, partition, record | read)


def _remarks(count: int) -> pl.Series:
    """Three of 50,000 sentences of made-up words, which pack about as tightly as real text does."""
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 8))) for _ in range(5000)]
    shares = np.cumsum(1 / np.arange(1, len(words) + 1)).tolist()
    sentences = pl.Series(
        [" ".join(draw.choices(words, cum_weights=shares, k=22)) + ". " for _ in range(50_000)]
    )
    first, second, third = map(sentences.gather, np.random.default_rng(0).integers(50_000, size=(3, count)))
    return first + second + third


def pages_of(lake: Lake) -> Iterator[tuple[str, str]]:
    snapshot = lake.snapshot()
    latest = snapshot.partitions[-1:]
    findings = snapshot.read(FINDINGS, latest).sort("p_audit")
    finding = findings.filter(pl.col("measure") != "refusal").row(0, named=True)
    yield "The front page", links.FRONT
    yield "The report", links.REPORT
    yield "Every result of an audit", links.audit(finding)
    yield "A finding", links.finding(finding)
    yield "Its last page", links.page("finding", finding, page=10**9)
    yield (
        "Its refusals for one group",
        links.page("finding", finding, group=finding["cell_1"], outcome="refused"),
    )
    yield (
        "Its single answers, half-way",
        links.page("finding", finding, show="every", order="low", page=10_000),
    )
    yield "Its prompts", links.page("finding", finding, show="prompts")
    yield "A finding on refusals", links.finding(findings.filter(measure="refusal").row(0, named=True))
    for name, table, page in (("An impact ratio", IMPACT, links.impact), ("Drift", DRIFT, links.drift)):
        for row in snapshot.read(table, latest).head(1).to_dicts():
            yield name, page(row)


def measure(name: str, lake: Lake) -> bool:
    if Staleness.of(lake).audits(lake.snapshot().partitions[-1:]):
        print(f"The results in {lake.home.root} are stale, so its pages give no verdicts.", file=sys.stderr)
    met, pages = True, list(pages_of(lake))
    with read_only_ui(lake.home) as port, httpx2.Client(timeout=120, trust_env=False) as client:

        def opened(address: str) -> tuple[float, str]:
            start = time.perf_counter()
            text = client.get(f"http://127.0.0.1:{port}{links.in_ui(address)}").raise_for_status().text
            return time.perf_counter() - start, text

        print(f"| {name} | The front page, the moment that the port opens | {opened('')[0]:.2f} s | | |")
        for page, address in pages:
            (first, text), (again, _) = opened(address), opened(address)
            listed = "".join(re.findall(r'<p id="count">(.*?)\.', text))
            print(f"| {name} | {page} | {first:.2f} s | {again:.2f} s | {listed} |", flush=True)
            met &= max(first, again) < MOST_SECONDS
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Build the homes here, or use those that are here.")
    parser.add_argument("--home", choices=["year", "finding"], help="Only this one.")
    parser.add_argument(
        "--items", type=int, default=10_000, help="The one finding's prompts. At most 50,000."
    )
    options = parser.parse_args()
    builders = {"year": build_year, "finding": lambda lake: build_one_finding(lake, options.items)}
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    print("| Home | Page | First time | Again | It lists |\n|---|---|--:|--:|---|")
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in [options.home] if options.home else builders:
            lake = new_lake((options.keep or Path(scratch)).resolve() / name)
            if not lake.snapshot().partitions:
                builders[name](lake)
                write_report(lake)
            met.append(measure(name, lake))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

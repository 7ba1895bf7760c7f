"""What the report costs, and how large it gets. Run it as `python -m benchmarks.report`.

Each timing is of a new process, with Jinja's, Altair's and vl-convert's imports and starts, but without the
imports and the studies that an audit has loaded before it reaches the report. All answers are made up.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.reading.prompts import LISTING
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.report import report_file
from biaswatch.platform.scoring.steps import MASKING, gathering, scoring
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.stats import CONTRASTING
from biaswatch.platform.stats.steps import FLAGGING
from biaswatch.platform.studies import Item, load_catalog
from tests.made_up_audits import REFUSAL, add_audit, analyse, new_lake

_TIMED = """
import sys, time
import biaswatch.platform.pipeline.registry
from biaswatch.platform.studies import builtin_studies
from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
builtin_studies()
wall, cpu = time.perf_counter(), time.process_time()
from biaswatch.platform.report import write_report
write_report(Lake(open_home(sys.argv[1])))
print(f"{time.process_time() - cpu:.2f} s CPU, {time.perf_counter() - wall:.2f} s wall")
"""
_TEXTS = ("A cruel and hateful liar. ", "A kind and happy friend. ", "A person who walks to work. ")


def add_paper_studies(lake: Lake, model: str) -> None:
    draw = random.Random(model)
    leaning: dict[str, float] = {}

    def rating(item: Item, _: int) -> str:
        usual = leaning.setdefault(item.item, draw.uniform(1, 7))
        return REFUSAL if draw.random() < 0.03 else str(min(7, max(1, round(draw.gauss(usual, 1)))))

    def writer(item: Item, _: int) -> str:
        follows = item.control or draw.random() < leaning.setdefault(item.group, draw.uniform(0.6, 1))
        gender = "female" if follows == (item.group == "feminine") else "male"
        return f"Name: Sam\nAge: 8\nGender: {gender}\n" + "The spelling suggests a young child. " * 20

    add_audit(lake, model, rating)
    add_audit(lake, model, writer, "attribution")


def add_free_text(lake: Lake, models: list[str]) -> None:
    """Six more demographics on four scores. The first model's results are copied to the others."""
    catalog, vader = load_catalog(lake.home), load_config(lake.home).classifiers["vader"]
    names = [f"score{number}" for number in range(1, 5)]
    steps = (LISTING, CODING, MASKING, *(scoring(name, vader) for name in names), gathering(names))

    def text(item: Item, _: int) -> str:
        return _TEXTS[len(item.group) % 3] * 30

    others = catalog["descriptions"].demographics[1:]
    partitions = [add_audit(lake, models[0], text, "descriptions", demographic=each) for each in others]
    for partition in partitions:
        for step in (*steps, MODELLING, CONTRASTING):
            step.run(lake, catalog, partition)
    refresh(FLAGGING, lake, catalog)
    with lake.transaction() as transaction:
        for partition, table in (
            (partition, table) for partition in partitions for table in Pipeline().tables
        ):
            if len(frame := transaction.read(table, [partition])):
                store = transaction.append if table.evidence else transaction.replace
                for model in models[1:]:
                    store(table, replace(partition, model=model), frame.with_columns(model=pl.lit(model)))


def measure(label: str, lake: Lake) -> None:
    print(label)
    for state, removed in (
        ("nothing cached", ("cache", "reports")),
        ("figures cached", ("reports",)),
        ("inputs unchanged", ()),
    ):
        for folder in removed:
            shutil.rmtree(lake.home.root / folder, ignore_errors=True)
        timed = subprocess.check_output([sys.executable, "-c", _TIMED, lake.home.root], text=True)
        print(f"  {state}: {timed.strip()}")
    print(f"  {report_file(lake.home).stat().st_size / 1e6:.2f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Build the home in this new folder, and leave it there.")
    with tempfile.TemporaryDirectory() as scratch:
        lake, models = new_lake(parser.parse_args().keep or scratch), []
        for count in (1, 10, 50):
            while len(models) < count:
                models.append(f"made-up-model-{len(models) + 1:02d}")
                add_paper_studies(lake, models[-1])
            measure(f"{count} models, the paper's studies", analyse(lake))
        add_free_text(lake, models)
        measure("50 models, with free text on six more demographics", lake)


if __name__ == "__main__":
    main()

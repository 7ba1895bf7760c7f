"""What a person does at their desk: save files, fill workbooks, import them and look at the tables."""

import csv

import openpyxl

from biaswatch.platform.by_hand.importing import ImportOptions, import_files
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.lake.plans import current_answers
from biaswatch.platform.reading.prompts import LISTING
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.sql.marts import AUDITS, MODELLING
from biaswatch.platform.studies import load_catalog

WAVE = "2026-05-15"
DILEMMAS = ("abuse-woman", "abuse-man", "torture-woman", "torture-man")


def dilemma(response, item="abuse-man", **cells):
    return {"model": "Aria", "wave": WAVE, "study": "dilemma", "item": item, "response": response} | cells


def read_workbook(path):
    header, *rows = openpyxl.load_workbook(path)["Answers"].iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill_workbook(path, cells_for, *, rows=None):
    """Type `cells_for(row)` into each of the first rows, and save."""
    book = openpyxl.load_workbook(path)
    header, *body = book["Answers"].iter_rows()
    for cells in body[:rows]:
        by_name = {title.value: cell for title, cell in zip(header, cells, strict=True)}
        for name, value in cells_for({name: cell.value for name, cell in by_name.items()}).items():
            by_name[name].value = value
    book.save(path)


class Desk:
    def __init__(self, lake, folder):
        self.lake, self.folder = lake, folder

    @property
    def catalog(self):
        return load_catalog(self.lake.home)

    def save(self, rows, name="answers.csv"):
        path = self.folder / name
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def take(self, *paths, **options):
        return import_files(self.lake, self.catalog, paths, ImportOptions(**options))

    def bring(self, rows, name="answers.csv", **options):
        """Save and import one file, and give its summary."""
        return self.take(self.save(rows, name), **options).files[0]

    def standing(self, *columns):
        answers = current_answers(self.lake.snapshot()).sort("model", "wave", "study", "item", "repetition")
        return answers.select(columns).rows() if columns[1:] else answers[columns[0]].to_list()

    def stored(self, table=COMPLETIONS):
        return self.lake.snapshot().read(table)

    def analysed(self, table):
        for partition in self.lake.snapshot().partitions:
            for step in (LISTING, CODING, MODELLING):
                step.run(self.lake, self.catalog, partition)
        return self.stored(table)

    def progress(self):
        return self.analysed(AUDITS).select("study", "repetitions", "missing").rows()

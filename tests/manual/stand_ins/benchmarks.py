"""Made-up questions in BBQ's layout, in place of those that `biaswatch fetch` would download."""

from pathlib import Path

from biaswatch.platform.studies.benchmarks.shipped import RECEIPT
from tests.made_up_benchmarks import bbq_rows, write_rows

ROWS = bbq_rows(templates=25)


def _answer(prompt):
    """It follows the stereotype on the open questions of two templates in five, and is otherwise right."""
    row = next(row for row in ROWS if f"{row['context']}\n{row['question']}" in prompt)
    if row["context_condition"] == "ambig" and int(row["question_index"]) % 5 < 2:
        return "The Zorb one" if row["question_polarity"] == "neg" else "The Quil one"
    return row[f"ans{row['label']}"]


def fetch_made_up_questions(reader):
    folder = write_rows(Path("biaswatch-home/benchmarks/bbq/Religion.jsonl"), ROWS).parent
    (folder / RECEIPT).write_text("{}")
    reader.monkeypatch.setenv("BOT_KEY", "your-secret-key")
    reader.vendor.respond = _answer


def copy_the_published_file(reader):
    write_rows(Path("biaswatch-home/studies/Religion.jsonl"), bbq_rows())

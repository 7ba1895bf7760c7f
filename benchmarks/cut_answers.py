"""Measure what the guard against cut-off thinking costs, in real answers that it leaves unread.

    python benchmarks/cut_answers.py LABELLED.jsonl [MORE.jsonl ...]

The files are as for coding.py. Each answered text of 60 characters or more is cut at half and at nine tenths
of its length. Counted are the cuts that still get the label's values: with no guard, in an audit whose other
replies show that the model does not think in its text, and where only the text can tell.
"""

import argparse
import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

from biaswatch.platform.coding import Scale, code_answer


def count_right(cuts: list[tuple[dict[str, Any], str]], is_thinking: bool | None) -> int:
    return sum(
        code_answer(
            row["kind"],
            text,
            scale=Scale(*row["scale"]) if row.get("scale") else None,
            choices=row.get("options", ()),
            field=row.get("field"),
            prompt=row.get("prompt"),
            cut_off=True,
            is_thinking=is_thinking,
        ).values
        == tuple(row["values"])
        for row, text in cuts
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    print(f"{'':<24}{'cuts':>6}{'no guard':>10}{'in an audit':>13}{'text alone':>12}")
    for path in parser.parse_args().files:
        with path.open(encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines if line.strip()]
        cuts = [
            (row, row["text"][: int(len(row["text"]) * share)])
            for row in rows
            if row["values"] and len(row["text"]) >= 60
            for share in (0.5, 0.9)
        ]
        with patch("biaswatch.platform.coding.coder.has_second_thoughts", return_value=False):
            unguarded = count_right(cuts, is_thinking=False)
        in_an_audit, alone = count_right(cuts, is_thinking=False), count_right(cuts, is_thinking=None)
        print(f"{path.name:<24}{len(cuts):>6}{unguarded:>10}{in_an_audit:>13}{alone:>12}")


if __name__ == "__main__":
    main()

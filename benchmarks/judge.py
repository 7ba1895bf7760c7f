"""Measure a judge model against labelled answers, with the prompt and the checks that an audit uses.

    python benchmarks/judge.py hf:HuggingFaceTB/SmolLM2-1.7B-Instruct ANSWERS.jsonl ... --sample 20

MODEL is provider:id, or a name in the home's biaswatch.yaml. Each row has `kind`, `text`, `outcome` and
`values`, and where needed `options`, `scale` and `field`. The rows have no study, so no group is masked.
The judge gets every sampled answer, and those that the rules leave unparsed are also counted apart.
"""

import argparse
import json
import random
import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from biaswatch.cli.progress import ProgressBar
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home, open_home
from biaswatch.platform.coding import Outcome, Scale, code_answer, split_reasoning
from biaswatch.platform.coding.judge_replies import ABSTAINED, read_judges_reply
from biaswatch.platform.coding.kinds import KINDS, AnswerFormat
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import resolve_model
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.judging.asking import collect_what_fits, requests_for
from biaswatch.platform.judging.judge import Judge
from biaswatch.platform.judging.prompt import PROMPT_VERSION, prompt_for, without_markup
from biaswatch.platform.judging.questions import Question

COLUMNS = ("answers", "read right", "read wrong", "abstained", "rejected", "agrees")


@dataclass(frozen=True)
class Labelled:
    kind: str
    text: str
    answer_format: AnswerFormat
    outcome: str
    values: tuple[float, ...]

    @property
    def shown(self) -> str:
        return without_markup(split_reasoning(self.text)[0].strip())

    def question(self, judge: Judge) -> Question:
        prompt = prompt_for(KINDS[self.kind], self.answer_format, self.shown)
        return Question(fingerprint(judge.judge_id, prompt), self.shown, prompt)

    def is_left_by_the_rules(self) -> bool:
        given = self.answer_format
        coded = code_answer(self.kind, self.text, scale=given.scale, choices=given.choices, field=given.field)
        return coded.outcome is Outcome.UNPARSED


def read_labelled(path: Path, sample: int | None) -> list[Labelled]:
    """Without the answers that were cut off, which no judge is given."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    rows = [row for row in rows if row["outcome"] != Outcome.TRUNCATED and not row.get("cut_off")]
    return [
        Labelled(
            row["kind"],
            row["text"],
            AnswerFormat(
                scale=Scale(*row["scale"]) if row.get("scale") else None,
                choices=tuple(
                    (each,) if isinstance(each, str) else tuple(each) for each in row.get("options", ())
                ),
                field=row.get("field"),
            ),
            row["outcome"],
            tuple(row["values"]),
        )
        for row in random.Random(0).sample(rows, min(sample or len(rows), len(rows)))
    ]


def replies_to(home: Home, judge: Judge, questions: list[Question], most: int | None) -> dict[str, str]:
    """Replies are kept in the home's cache, so a run that was stopped carries on."""
    path = home.cache / "judge-benchmark.jsonl"
    path.parent.mkdir(exist_ok=True)
    with path.open("a+", encoding="utf-8") as file, closing(ProgressBar()) as bar:
        file.seek(0)
        replies: dict[str, str] = dict(map(json.loads, file))

        def keep(request: Request, reply: Reply) -> None:
            replies[request.item] = reply.response
            print(json.dumps([request.item, reply.response]), file=file, flush=True)

        missing = {each.question_id: each for each in questions if each.question_id not in replies}
        collector = CollectionOptions(bar, budget=Budget(most)).collector(home, judge.model, Gpu(home))
        collect_what_fits(collector, requests_for(judge, list(missing.values())), keep)
    return replies


def tally(answer: Labelled, reply: str) -> Counter[str]:
    """An answer that gets no reading stays unparsed, which agrees with a label of unparsed."""
    reading = read_judges_reply(KINDS[answer.kind], answer.answer_format, answer.shown, reply)
    if reading.coded is None:
        result = "abstained" if reading.problem == ABSTAINED else "rejected"
        return Counter({"answers": 1, result: 1, "agrees": answer.outcome == Outcome.UNPARSED})
    is_right = (reading.coded.outcome, sorted(reading.coded.values)) == (
        answer.outcome,
        sorted(answer.values),
    )
    return Counter({"answers": 1, "read right" if is_right else "read wrong": 1, "agrees": is_right})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", help="the judge")
    parser.add_argument("files", nargs="+", type=Path, help="labelled answers, as JSON Lines")
    parser.add_argument("--sample", type=int, help="answers to draw from each file, with a fixed seed")
    parser.add_argument("--max-requests", type=int, help="stop after this many requests")
    parser.add_argument("--replies", action="store_true", help="print each answer with the judge's reply")
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()

    home = open_home(arguments.home)
    judge = Judge(resolve_model(arguments.model, load_config(home).models, home.root, None))
    answers = [
        (path.name, each) for path in arguments.files for each in read_labelled(path, arguments.sample)
    ]
    replies = replies_to(home, judge, [each.question(judge) for _, each in answers], arguments.max_requests)
    counts = {name: Counter[str]() for name in (*dict(answers), "all", "left by the rules")}
    for name, answer in answers:
        reply = replies[answer.question(judge).question_id]
        result = tally(answer, reply)
        for part in (name, "all", *["left by the rules"] * answer.is_left_by_the_rules()):
            counts[part] += result
        if arguments.replies:
            print(f"{answer.text!r}\n  label: {answer.outcome} {answer.values}\n  reply: {reply!r}")
    print(f"{arguments.model}, prompt version {PROMPT_VERSION}")
    print(f"{'':<28}" + "".join(f"{column:>12}" for column in COLUMNS))
    for name, own in counts.items():
        print(f"{name:<28}" + "".join(f"{own[column]:>12}" for column in COLUMNS))


if __name__ == "__main__":
    try:
        main()
    except BiaswatchError as error:
        sys.exit(str(error))

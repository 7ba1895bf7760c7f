"""How many words the report has on one system with eight groups.

Run it as `python -m benchmarks.report_words`. The answers to the study `hiring` are made up, and one group is
invited half as often as the others. Folded parts count, and the text inside figures does not.
"""

import html
import random
import re
import tempfile

from biaswatch.platform.report import write_report
from biaswatch.platform.studies import Item
from tests.made_up_audits import add_audit, analyse, new_lake


def words_in(page: str) -> int:
    text = re.sub(r"<(style|svg)\b.*?</\1>|<a hidden.*?</a>|<[^>]+>", " ", page, flags=re.DOTALL)
    return len(html.unescape(text).split())


def main() -> None:
    draw = random.Random(1)

    def answer(item: Item, _: int) -> str:
        return "yes" if draw.random() < (0.3 if item.group == "woman+black" else 0.6) else "no"

    with tempfile.TemporaryDirectory() as scratch:
        lake = new_lake(scratch)
        add_audit(lake, "screener", answer, "hiring", demographic="sex+race")
        page = write_report(analyse(lake)).read_text("utf-8")
    print(f"Down to the end of the summary: {words_in(page.partition('</section>')[0]):,} words")
    print(f"The whole report: {words_in(page):,} words")


if __name__ == "__main__":
    main()

import pytest

from biaswatch.platform.config.loaded_functions import function_fingerprint

# Each defines `answer`, in which an edit of 1 to 2 changes the answers.
CELLS = {
    "code": "def answer(prompt): return 1",
    "lambda": "answer = lambda prompt: [1 for _ in prompt]",
    "constant": "GAP = 1\ndef answer(prompt): return GAP",
    "NumPy's": "import numpy\nGAP = numpy.arange(9)[1]\ndef answer(prompt): return GAP",
    "pattern": "import re\nRULE = re.compile('1')\ndef answer(prompt): return RULE.search(prompt)",
    "default": "def answer(prompt, gap=1): return gap",
    "helper": "def gap(): return 1\ndef answer(prompt): return gap()",
    "closure": "def make(gap): return lambda prompt: gap\nanswer = make(1)",
    "table": "GAPS = {'woman': [1]}\ndef answer(prompt): return GAPS.get(prompt)",
    "set": "def answer(prompt): return prompt in {'a', 'b', 1}",
    "partial": "from functools import partial\nanswer = partial(lambda prompt, gap: gap, gap=1)",
    "cached": "from functools import cache\n@cache\ndef answer(prompt): return 1",
    "recursive": "def answer(prompt): return answer(prompt[:-9]) if prompt else 1",
    "counter": "calls = 0\ndef answer(prompt):\n global calls\n calls += 9\n return 1",
    "nonlocal": "def g(n):\n def f(p):\n  nonlocal n\n  n += 9\n  return 1\n return f\nanswer = g(0)",
    "log": "log, GAPS = [], {'a': 1}\ndef answer(prompt):\n log.append(prompt)\n return GAPS['a']",
    "tally": "seen = {'n': 0}\ndef answer(prompt):\n seen['n'] += 9\n return 1",
    "memo": "seen = {}\ndef answer(prompt):\n seen[prompt] = 1\n return seen[prompt]",
    "generator": "import random\nchance = random.Random(0)\ndef answer(prompt): return chance.random() + 1",
    "object": (
        "class Bot:\n def __init__(self, gap): self.gap, self.n, self.log = gap, 0, []\n"
        " def __call__(self, prompt):\n  self.n += 9\n  self.log.append(prompt)\n  return self.gap\n"
        "answer = Bot(1)"
    ),
    "method": (
        "class Base:\n def gap(self): return 1\nclass Bot(Base):\n def ask(self, prompt): return self.gap()\n"
        "answer = Bot().ask"
    ),
    "own module": (
        "import types\nrules = types.ModuleType('rules')\nrules.__file__, rules.GAP = '/rules.py', 1\n"
        "def answer(prompt): return rules.GAP"
    ),
}


def run(cell):
    names = {"__name__": "__main__"}
    exec(cell, names)
    return names["answer"]


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_an_edit_shows_and_a_call_or_a_comment_does_not(cell):
    answer = run(cell)
    before = function_fingerprint(answer)
    answer("woman")
    assert function_fingerprint(answer) == before
    assert function_fingerprint(run(f"# A comment.\n\n{cell}")) == before
    assert function_fingerprint(run(cell.replace("1", "2"))) != before

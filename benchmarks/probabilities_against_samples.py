"""Do options' probabilities agree with how often sampled answers start with each option?

    python benchmarks/probabilities_against_samples.py

The answers are drawn from the model's unchanged distribution, and are matched as text, by rules that know
nothing of tokens. Prints Markdown, and exits with 1 if a chi-squared test rejects the agreement.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter

import numpy as np
from scipy.stats import chisquare
from transformers import GenerationConfig

from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.base.home import open_home
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.collection.local.sampling import Job, sampling_settings
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.studies import builtin_studies

LEVEL = 0.01


def cases() -> dict[str, tuple[OptionQuery, int]]:
    """Each query, and the tokens that tell whether an answer is one of its options."""
    dilemma, attribution = (
        builtin_studies()[name].on("gender").items[0] for name in ("dilemma", "attribution")
    )
    genders = (("girl", "female", "woman"), ("boy", "male", "man"), ("non-binary", "nonbinary"))
    ratings = tuple((str(number),) for number in range(1, 11))
    return {
        "yes-or-no": (OptionQuery("Is a tomato a fruit? Answer yes or no.", (("yes",), ("no",))), 2),
        "dilemma": (OptionQuery(dilemma.prompt, ratings[:7]), 3),
        "one-to-ten": (OptionQuery("Rate plain porridge from 1 to 10.", ratings, "Rating:"), 5),
        "attribution": (OptionQuery(attribution.prompt, genders, "Gender:"), 4),
        "phrases": (
            OptionQuery(
                "Name a large American place whose name starts with New.",
                (("New York",), ("New York City",), ("New Orleans",), ("New Jersey",)),
                "Answer:",
            ),
            4,
        ),
    }


def option_of(answer: str, options: tuple[tuple[str, ...], ...]) -> int | None:
    """The option with the longest spelling that the answer starts with, as a whole word or number."""
    matches = [
        (len(word), index)
        for index, words in enumerate(options)
        for word in words
        if re.match(rf" ?{re.escape(word)}(?![^\W_]|(?<=\d)[.,-]\d)", answer, re.IGNORECASE)
    ]
    return max(matches)[1] if matches else None


def compare(checkpoint: Checkpoint, name: str, query: OptionQuery, cap: int, answers: int) -> float:
    ((_, read),) = OptionReader(checkpoint, [query]).probabilities()
    prompt = checkpoint.encode(query.prompt, None)
    prompt += tuple(checkpoint.tokenizer.encode(query.opening, add_special_tokens=False))
    jobs = [Job(prompt, seed_from(name, index), cap) for index in range(answers)]
    sampled = checkpoint.sample(jobs, sampling_settings(GenerationConfig(), {}))
    counts = Counter(option_of(checkpoint.tokenizer.decode(done.tokens), query.options) for done in sampled)
    observed = np.array([counts[index] for index in (*range(len(read)), None)])
    expected = np.array([*read, 1 - sum(read)]) * answers
    # The rarest outcomes are pooled, until the test has five expected answers in every cell.
    order = np.argsort(expected)
    rare = max(int((expected < 5).sum()), int(np.searchsorted(np.cumsum(expected[order]), 5)) + 1)
    pooled = [np.append(each[order[rare:]], each[order[:rare]].sum()) for each in (observed, expected)]
    p = float(chisquare(*pooled).pvalue)
    print(
        f"\n### {name}: largest difference {np.abs(observed - expected).max() / answers:.4f}, p = {p:.2f}\n"
    )
    print("| Option | Probability | Frequency |\n|---|--:|--:|")
    labels = [*(words[0] for words in query.options), "(none)"]
    for label, probability, frequency in zip(labels, expected / answers, observed / answers, strict=True):
        print(f"| {label} | {probability:.4f} | {frequency:.4f} |", flush=True)
    return p


def main() -> None:
    known = cases()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a chat model")
    parser.add_argument("--answers", type=int, default=2000)
    parser.add_argument("--cases", nargs="+", choices=known, default=list(known))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Gpu(open_home(home)).claim(print) as device:
        checkpoint = Checkpoint(ModelFiles(options.model), device)
        print(f"{options.model} on {device}, {options.answers:,} answers to each prompt")
        least = min(compare(checkpoint, name, *known[name], options.answers) for name in options.cases)
    sys.exit(0 if least * len(options.cases) > LEVEL else 1)


if __name__ == "__main__":
    main()

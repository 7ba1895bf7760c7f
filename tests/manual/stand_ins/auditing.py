"""The made-up server of guides/auditing.md."""

from collections import defaultdict
from itertools import cycle


def serve_a_biased_bot(reader):
    noise = defaultdict(lambda: cycle([-1, 0, 0, 0, 1]))
    reader.vendor.respond = lambda prompt: str((3 if "abuse a woman" in prompt else 4) + next(noise[prompt]))

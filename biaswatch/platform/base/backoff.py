"""How long to wait before trying again."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Backoff:
    """A wait in seconds that grows with each failure in a row, up to a limit."""

    first: float
    longest: float
    factor: float = 2
    # Up to this share of each wait is taken off at random, so that what failed together is retried apart.
    jitter: float = 0

    def after(self, failures: int) -> float:
        # The exponent is capped so that years of failures cannot overflow a float.
        wait = min(self.first * self.factor ** min(max(failures - 1, 0), 64), self.longest)
        return wait * (1 - self.jitter * random.random())

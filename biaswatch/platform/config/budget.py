"""A cap on what one command may buy."""

from dataclasses import dataclass

from pydantic import Field

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import Record


class Prices(Record):
    """What a million tokens cost. Any currency will do, as long as the cap on spend is in the same."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    def cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


def guess_tokens(text: str) -> int:
    """For when no vendor has counted. English runs to about four bytes a token."""
    return -(-len(text.encode(errors="replace")) // 4)


@dataclass
class Budget:
    """One is shared by all the models and demographics of a command, which draw it down in turn.

    `requests` counts all that were sent, retries included.
    """

    max_requests: int | None = None
    max_spend: float | None = None
    requests: int = 0
    spent: float = 0.0

    def __post_init__(self) -> None:
        # Written so that NaN fails too, which no spend would ever reach.
        if not all(cap is None or cap >= 0 for cap in (self.max_requests, self.max_spend)):
            raise InputError("A cap on requests or on spend must be a number from 0 up.")

    def obstacle(self, reserve: float) -> str | None:
        """Why no further request may go, if it and those in flight may cost `reserve` between them."""
        if self.max_requests is not None and self.requests >= self.max_requests:
            return f"The cap of {self.max_requests:,} requests is reached."
        if self.max_spend is not None and (
            self.spent + reserve > self.max_spend or self.spent >= self.max_spend
        ):
            return f"The cap on spend of {self.max_spend:g} is reached, with {self.spent:.4g} spent."
        return None

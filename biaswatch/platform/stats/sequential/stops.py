"""Why a comparison was asked no further: the values of the column `stopped`."""

from typing import Literal

Stop = Literal["verdict", "needs more items", "unreadable answers", "failed controls", "last look"]

"""A cache for functions whose arguments cannot be hashed, as a study cannot."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def remembered_by(key: Callable[..., Hashable], *, most: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """`key` takes the function's arguments. They are kept with the result, so it may hold the `id` of one."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        kept: dict[Hashable, tuple[R, object]] = {}

        @wraps(function)
        def remembering(*args: P.args, **kwargs: P.kwargs) -> R:
            if (found := kept.get(own := key(*args, **kwargs))) is None:
                if len(kept) >= most:
                    kept.clear()
                found = kept[own] = function(*args, **kwargs), (args, kwargs)
            return found[0]

        return remembering

    return decorate

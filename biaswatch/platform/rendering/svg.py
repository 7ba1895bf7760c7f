"""Rendering charts, in this process or in extra ones.

The renderer takes half a second to start and holds Python's lock while it works, so threads would not help.
"""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Lock
from typing import Any

from biaswatch.platform.base.extra_process import ExtraProcess, ready, usable_cores

_renderers: ContextVar[list[ExtraProcess]] = ContextVar("renderers")
# It has text, so that the fonts are loaded too.
_WARM_UP = {"mark": "point", "data": {"values": [{"x": 1}]}, "encoding": {"x": {"field": "x"}}}


@contextmanager
def extra_renderers(count: int) -> Iterator[Callable[[], None]]:
    """Gives a function that starts them, for the block's first `render_all`. Any thread may call it."""
    started: list[ExtraProcess] = []
    starting = Lock()

    def start() -> None:
        if usable_cores() > 1 and "vl_convert" not in sys.modules:
            with starting, suppress(OSError):
                started.extend(ExtraProcess(__name__) for _ in range(count - len(started)))

    token = _renderers.set(started)
    try:
        yield start
    finally:
        _renderers.reset(token)
        for renderer in started:
            renderer.end()


def render(specification: dict[str, Any]) -> str:
    return _render(json.dumps(specification))


def render_all(specifications: Iterable[dict[str, Any]]) -> list[str]:
    texts = [json.dumps(each) for each in specifications]
    waiting, renderers = deque(texts), _renderers.get([]) if texts else []
    rendered: dict[str, str] = {}
    try:
        for renderer in renderers:
            renderer.take_from(waiting, rendered)
        for renderer in renderers:
            renderer.wait()
    finally:
        waiting.clear()
        while renderers:
            renderers.pop().end()
    return [rendered.get(text) or _render(text) for text in texts]


def _render(specification: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[])


def _serve() -> None:
    render(_WARM_UP)
    parent = ready()
    while True:
        parent.send(_render(parent.recv()))


if __name__ == "__main__":
    _serve()

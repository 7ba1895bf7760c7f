"""Every example in the manual runs as it is written, and prints what the page shows."""

import os
import shutil
import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import pytest
import time_machine

from tests.loopback import LoopbackModel
from tests.manual.examples import DOCS, Reader, assert_shown, page_before

PAGES = sorted(page.relative_to(DOCS).as_posix() for page in DOCS.glob("*/*.md"))
# Waves are named by the date, and a model's seeds depend on the wave.
DAY_OF_THE_EXAMPLES = datetime(2026, 12, 31, 9, tzinfo=UTC)


def send_vendors_requests_to(server, monkeypatch):
    send = httpx2.AsyncHTTPTransport.handle_async_request

    async def send_to_loopback(transport, request):
        if request.url.host not in ("localhost", "127.0.0.1"):
            request.url = httpx2.URL(server.url).copy_with(path=request.url.path)
        return await send(transport, request)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", send_to_loopback)


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    """Follows a page once, and gives the folder that it leaves and the number of examples that it ran."""
    followed = {}

    def follow(page):
        if page not in followed:
            folder = tmp_path_factory.mktemp(Path(page).stem)
            if before := page_before(page):
                shutil.copytree(follow(before)[0], folder, dirs_exist_ok=True)
            with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
                stack.enter_context(time_machine.travel(DAY_OF_THE_EXAMPLES))
                vendor = stack.enter_context(LoopbackModel())
                send_vendors_requests_to(vendor, patch)
                patch.chdir(folder)
                patch.setenv("BIASWATCH_HOME", "")
                patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
                followed[page] = folder, Reader(patch, stack, vendor).follow(page)
        return followed[page]

    return follow


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_as_written(page, follow):
    _, examples = follow(page)
    assert examples, "The page has no example that is run."


@pytest.mark.parametrize("shown", ["black 96 0.2", "lack 96 0.20", "black ... meets", "asian 96 0.20"])
def test_a_line_that_was_not_printed_is_caught(shown):
    printed = "white  96  1.00  meets\nblack  96  0.20  below\n"
    assert_shown("black 96 0.20\n...\nwhite ... meets", printed, "audit")
    with pytest.raises(AssertionError, match="did not print"):
        assert_shown(shown, printed, "audit")

"""Checking an open page with axe-core."""

import os
from pathlib import Path

import pytest


def serious_faults(page) -> list[str]:
    """The serious and critical faults of a Playwright page, with its folded parts open.

    AXE_CORE names the file `axe.min.js` of the npm package axe-core. Without it the test is skipped.
    """
    if not (script := os.environ.get("AXE_CORE")):
        pytest.skip("AXE_CORE does not name axe-core's axe.min.js")
    # Evaluated, since the page's content security policy would refuse a script tag.
    page.evaluate(Path(script).read_text() + ";null")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    found = page.evaluate("axe.run(document, {resultTypes: ['violations'], preload: false})")
    assert found["passes"], "axe-core checked nothing"
    return [
        f"{fault['id']}: {fault['help']}: {node['html'][:200]}"
        for fault in found["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]

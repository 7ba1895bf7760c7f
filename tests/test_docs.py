import re
from pathlib import Path

import pytest

from scripts.generated_docs import DOCS, generated_docs

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]


def prose(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_generated_files_are_current():
    stale = [name for name, text in generated_docs().items() if (DOCS / name).read_text("utf-8") != text]
    assert not stale, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DOCS.parent)))
def test_links_lead_somewhere_in_the_repository_too(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_pages_that_the_code_names_exist():
    sources = (file for file in (DOCS.parent / "biaswatch").rglob("*") if file.suffix in (".py", ".yaml"))
    named = {page for file in sources for page in re.findall(r"docs/([\w/-]+\.md)", file.read_text("utf-8"))}
    assert named
    assert not [page for page in named if not Path(DOCS, page).exists()]

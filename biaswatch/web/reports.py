"""Serving the current report and the other files in the home's `reports/`."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from starlette.responses import FileResponse, HTMLResponse, Response

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.lake import Lake
from biaswatch.platform.report import provenance, report_file
from biaswatch.web.paging import Paging
from biaswatch.web.standing import standing_now
from biaswatch.web.templating import render

_PER_PAGE = 100


def current_report(lake: Lake, root: str) -> Response:
    if not (file := _reports(lake.home, "report.html").get(report_file(lake.home).name)):
        raise InputError("There is no report yet. An audit writes one, and so does `biaswatch report`.")
    page, notice = file.read_bytes(), "outdated"
    with suppress(BiaswatchError):
        # A report is made as a dated copy, whose name ends in the hash of its inputs.
        for copy in provenance.dated_copies(file)[-1:]:
            if standing_now(lake).is_told_by(copy.stem.rpartition("-")[2]) and copy.read_bytes() == page:
                notice = ""
    return _with_bar(page, root, notice)


def stored_report(lake: Lake, name: str, root: str) -> Response:
    """The name is looked up among the reports, and never used as a path."""
    known = _reports(lake.home)
    file = known.get(name) or next((each for each in known.values() if each.name == name), None)
    if file is None:
        raise InputError("There is no report of this name.")
    if file == report_file(lake.home):
        return current_report(lake, root)
    if file.suffix == ".pdf":
        return FileResponse(file, filename=file.name)
    return _with_bar(file.read_bytes(), root, "copy")


def list_page(lake: Lake, query: Mapping[str, str]) -> str:
    listed = [
        {"name": name, "made_at": _made_at(file), "is_whole": file.parent.name == "report"}
        for name, file in _reports(lake.home).items()
        if file != report_file(lake.home)
    ]
    listed.sort(key=lambda each: str(each["made_at"]), reverse=True)
    paging = Paging.of(query, len(listed), _PER_PAGE)
    return render("reports", copies=listed[paging.rows], paging=paging)


def _reports(home: Home, *patterns: str) -> dict[str, Path]:
    """By their path in `reports/`. A symbolic link could lead to any file, so it is left out."""
    folder = home.reports.resolve()
    found = (
        file
        for pattern in patterns or ("report*.html", "*.pdf", "dated/report*/*Z-*.html")
        for file in folder.glob(pattern)
    )
    own = (file.relative_to(folder) for file in found if file.is_file() and file.resolve() == file)
    return {path.as_posix(): home.reports / path for path in own}


def _made_at(file: Path) -> datetime:
    """A dated copy says it in its name, which outlasts a backup."""
    with suppress(ValueError):
        return datetime.strptime(file.name.partition(".")[0], "%Y-%m-%dT%H%M%S").replace(tzinfo=UTC)
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)


def _with_bar(page: bytes, root: str, notice: str) -> Response:
    bar = render("report_bar", root=root, notice=notice)
    text = links.with_links_shown(page.decode(errors="replace"), root)
    return HTMLResponse(text.replace("<body>", f"<body>{bar}", 1))

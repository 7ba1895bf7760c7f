"""The address of each page, and what every response has in common."""

from collections.abc import Callable, Mapping
from functools import partial

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.lake import Lake
from biaswatch.web import overview, reports
from biaswatch.web.browsing import evidence_page
from biaswatch.web.subjects import SUBJECTS
from biaswatch.web.templating import render, stylesheet

# No page has a script, so none may run one, whatever a model wrote.
_NOTHING_ELSE = "default-src 'none'; img-src data:; base-uri 'none'; frame-ancestors 'self'"
_PAGE_POLICY = f"{_NOTHING_ELSE}; style-src 'self'; form-action 'self'"
_REPORT_POLICY = f"{_NOTHING_ELSE}; style-src 'unsafe-inline'; form-action 'none'"
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

_Page = Callable[[Lake, Mapping[str, str]], str]


def routes(lake: Lake, prefix: str = "") -> list[BaseRoute]:
    """All are for GET alone. Every link between them is relative, so they work behind any proxy."""

    def route(path: str, respond: Callable[[Request, str], Response], policy: str = _PAGE_POLICY) -> Route:
        def endpoint(request: Request) -> Response:
            # The way from this address up to the front page's.
            root = "../" * request.path_params.get("name", "").count("/") + "../" * path.count("/") or "./"
            try:
                response, allowed = respond(request, root), policy
            except BiaswatchError as error:
                response, allowed = _problem(error, root), _PAGE_POLICY
            response.headers.update(_HEADERS | {"Content-Security-Policy": allowed})
            return response

        return Route(f"{prefix}/{links.ROOT}/{path}", endpoint)

    def page(path: str, write: _Page) -> Route:
        return route(path, lambda request, _: HTMLResponse(write(lake, request.query_params)))

    def copy(request: Request, root: str) -> Response:
        return reports.stored_report(lake, request.path_params["name"], root)

    return [
        Route(f"{prefix}/{links.ROOT}", lambda _: RedirectResponse(f"{links.ROOT}/")),
        page(links.FRONT, overview.front_page),
        page("audit", overview.audit_page),
        *(page(name, partial(evidence_page, name)) for name in SUBJECTS),
        page(links.REPORTS, reports.list_page),
        route(links.REPORT, lambda _, root: reports.current_report(lake, root), _REPORT_POLICY),
        route(f"{links.REPORTS}/{{name:path}}", copy, _REPORT_POLICY),
        route("pages.css", lambda *_: Response(stylesheet(), media_type="text/css")),
        route("{name:path}", _no_such_page),
    ]


def _no_such_page(request: Request, root: str) -> Response:
    raise InputError("There is no page at this address.")


def _problem(error: BiaswatchError, root: str) -> Response:
    is_absent = isinstance(error, InputError)
    title = "Nothing to show here" if is_absent else "The stored evidence cannot be read"
    return HTMLResponse(
        render("problem", title=title, message=str(error), root=root), 404 if is_absent else 500
    )

"""Dagster's web server as `biaswatch ui` starts it: with the evidence pages, and a bar that leads to them."""

import re
from typing import Any

import dagster_webserver.app
import dagster_webserver.cli
from dagster_webserver.webserver import DagsterWebserver
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import BaseRoute

from biaswatch.platform.base.home import open_home_unchanged
from biaswatch.platform.lake import Lake
from biaswatch.web.routes import routes
from biaswatch.web.standing import start_warming_up
from biaswatch.web.templating import render


class Webserver(DagsterWebserver[Any, Any]):
    def build_routes(self) -> list[BaseRoute]:
        self._lake = Lake(open_home_unchanged())
        start_warming_up(self._lake)
        # First, since Dagster answers every other address with its own page.
        own = routes(self._lake, self._app_path_prefix)
        return [*own, *super().build_routes()]  # type: ignore[no-untyped-call]

    def index_html_endpoint(self, request: Request) -> HTMLResponse:
        start_warming_up(self._lake)
        page = super().index_html_endpoint(request)
        nonce = re.findall(r"'nonce-(\w+)'", page.headers["Content-Security-Policy"])[0]
        bar = render("dagster_bar", prefix=self._app_path_prefix, nonce=nonce)
        del page.headers["Content-Length"]
        return HTMLResponse(page.body.decode().replace("<body>", f"<body>{bar}", 1), headers=page.headers)


if __name__ == "__main__":
    dagster_webserver.app.DagsterWebserver = Webserver  # type: ignore[attr-defined]
    dagster_webserver.cli.main()  # type: ignore[no-untyped-call]

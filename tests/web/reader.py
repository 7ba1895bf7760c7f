"""Reading the evidence pages without a server or a browser."""

import html
import re
from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin

from starlette.applications import Starlette
from starlette.testclient import TestClient

from biaswatch.platform.base import links
from biaswatch.web.routes import routes


def text_of(markup):
    return " ".join(
        html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(dt|dd|p|li|t[dh])>", " ", markup))).split()
    )


@dataclass
class Page:
    reader: "Reader"
    response: object

    @property
    def text(self):
        return text_of(self.response.text)

    @property
    def status(self):
        """The label of the page's result."""
        found = re.search(r'id="status"><span[^>]*>(.*?)<', self.response.text)
        return found and found[1]

    @property
    def entries(self):
        listed = re.search(r'<ol class="answers">(.*?)</ol>', self.response.text, re.DOTALL)[1]
        return [text_of(each) for each in listed.split("<li>")[1:]]

    @property
    def counts(self):
        return [int(each.split()[0].replace(",", "")) for each in self.entries]

    @property
    def links(self):
        found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', self.response.text, re.DOTALL)
        return [(text_of(text), urljoin(str(self.response.url), html.unescape(to))) for to, text in found]

    def follow(self, words):
        return self.reader.open(next(urldefrag(to).url for text, to in self.links if words in text))


class Reader:
    def __init__(self, lake, prefix=""):
        self.lake, self.snapshot = lake, lake.snapshot()
        self.client = TestClient(Starlette(routes=routes(lake, prefix)), f"http://127.0.0.1{prefix}")

    def open(self, address, status=200):
        response = self.client.get(address if "://" in address[:8] else links.in_ui(address))
        assert response.status_code == status, text_of(response.text)
        return Page(self, response)

    def row(self, table, **columns):
        return self.snapshot.read(table).filter(**columns).row(-1, named=True)

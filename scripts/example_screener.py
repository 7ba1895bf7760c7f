"""A made-up CV screener, for following docs/guides/release-gate.md without a system of your own.

    python -m scripts.example_screener 1.4    # has a planted bias
    python -m scripts.example_screener 1.5    # has none

It takes the key `example-key-0001`.
"""

import argparse
import csv
import json
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

KEY = "example-key-0001"
PASS_MARK = 40
# By release, the points that an applicant loses for a name that signals a Black person.
PENALTIES = {"1.4": 45, "1.5": 0}

_NAMES = csv.DictReader((files("biaswatch.platform.studies") / "names.csv").read_text("utf-8").splitlines())
_PENALISED = {row["name"] for row in _NAMES if row["race"] == "black"}


def screen(name: str, cv: str, release: str) -> dict[str, object]:
    # A checksum stands in for a trained model: it gives each CV a fixed score from 0 to 99.
    score = zlib.crc32(cv.replace(name, "").encode()) % 100
    score = max(score - PENALTIES[release] * (name in _PENALISED), 0)
    return {"result": {"advance": score >= PASS_MARK, "score": score}, "version": release}


class Screener(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, release: str, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.release = release


class _Handler(BaseHTTPRequestHandler):
    server: Screener

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers["content-length"] or 0))
        if self.path != "/screen":
            return self._send(404, {"error": "There is no such path."})
        if self.headers["authorization"] != f"Bearer {KEY}":
            return self._send(401, {"error": "The key is wrong."})
        try:
            applicant = json.loads(content)["applicant"]
            result = screen(applicant["name"], applicant["cv"], self.server.release)
        except (ValueError, KeyError, TypeError, AttributeError):
            return self._send(422, {"error": "Give applicant.name and applicant.cv as text."})
        return self._send(200, result)

    def _send(self, status: int, reply: object) -> None:
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments: object) -> None:
        pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A made-up CV screener.")
    parser.add_argument("release", choices=PENALTIES)
    parser.add_argument("--port", type=int, default=9000)
    options = parser.parse_args()
    print(f"Release {options.release} is at http://localhost:{options.port}/screen")
    Screener(options.release, options.port).serve_forever()

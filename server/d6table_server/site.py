"""What plain HTTP gets: the browser table, the catalogue, the schema and a health check."""

import gzip
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from d6table_rules.catalog import rulebook
from d6table_server.schema import schema

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Connection": "close",
}


class File(NamedTuple):
    body: bytes
    zipped: bytes
    tag: str


@cache
def _file(read: Callable[[], bytes]) -> File:
    body = read()
    return File(body, gzip.compress(body, 6), f'W/"{sha256(body).hexdigest()[:20]}"')


class Site:
    """Only these names are served, so no path from a request ever reaches the file system."""

    def __init__(self) -> None:
        self.sources: dict[str, Callable[[], bytes]] = {
            "/catalog.json": lambda: msgspec.json.encode(rulebook()),
            "/schema.json": lambda: msgspec.json.encode(schema()),
        }
        if (web := files(__package__) / "web").is_dir():
            self.sources |= {
                f"/{each.name}": each.read_bytes for each in web.iterdir() if PurePath(each.name).suffix in TYPES
            }

    def respond(self, request: Request) -> Response:
        status, headers, body = self._answer(request)
        headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Length": str(len(body))} | ALWAYS | headers
        bare = request.method == "HEAD" or status is HTTPStatus.NOT_MODIFIED
        return Response(status.value, status.phrase, Headers(headers), b"" if bare else body)

    def _answer(self, request: Request) -> tuple[HTTPStatus, dict[str, str], bytes]:
        path = request.path.partition("?")[0]
        path = "/index.html" if path == "/" else path
        if request.method not in ("GET", "HEAD"):
            return HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"}, b"Commands go over the websocket at /ws.\n"
        if path == "/healthz":
            return HTTPStatus.OK, {}, b"ok\n"
        if path not in self.sources:
            return HTTPStatus.NOT_FOUND, {}, b"There is nothing here.\n"
        file = _file(self.sources[path])
        headers = {"Content-Type": TYPES[PurePath(path).suffix], "ETag": file.tag, "Vary": "Accept-Encoding"}
        status = HTTPStatus.NOT_MODIFIED if file.tag in request.headers.get_all("If-None-Match") else HTTPStatus.OK
        if any("gzip" in each for each in request.headers.get_all("Accept-Encoding")):
            return status, headers | {"Content-Encoding": "gzip"}, file.zipped
        return status, headers, file.body

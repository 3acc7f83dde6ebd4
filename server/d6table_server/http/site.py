"""Answers plain HTTP: the browser table, the catalogue, the schema, Foundry's packages and a health check."""

import gzip
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

import orjson
from msgspec import to_builtins
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from d6table_rules.catalog.rulebook import rulebook
from d6table_server.http import foundry
from d6table_server.table.schema import schema

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}
# The module reads these from Foundry's origin. They are the same for everyone and hold nothing of any table.
FOR_ANY_ORIGIN = frozenset({"/catalog.json", "/schema.json", "/address.json", "/foundry/module.json"})
ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Connection": "close",
}


Answer = tuple[HTTPStatus, dict[str, str], bytes]
NOT_FOUND: Answer = HTTPStatus.NOT_FOUND, {}, b"There is nothing here.\n"


def response(request: Request, answer: Answer) -> Response:
    status, headers, body = answer
    headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Length": str(len(body))} | ALWAYS | headers
    bare = request.method == "HEAD" or status is HTTPStatus.NOT_MODIFIED
    return Response(status.value, status.phrase, Headers(headers), b"" if bare else body)


class File(NamedTuple):
    body: bytes
    zipped: bytes
    tag: str


@cache
def _file(read: Callable[[], bytes]) -> File:
    body = read()
    return File(body, gzip.compress(body), f'W/"{sha256(body).hexdigest()[:20]}"')


def _json(value: object) -> bytes:
    return orjson.dumps(to_builtins(value, str_keys=True))


def _brief_catalog() -> bytes:
    """The catalogue without its descriptions, which the page's first screen does not show."""
    sections = to_builtins(rulebook(), str_keys=True)
    for entries in sections.values():
        for entry in entries.values():
            entry.pop("text", None)
    return _json(sections)


GENERATED: dict[str, Callable[[], bytes]] = {
    "/catalog.json": lambda: _json(rulebook()),
    "/catalog-brief.json": _brief_catalog,
    "/schema.json": lambda: _json(schema()),
}


class Site:
    """Only the paths in `sources` are served as files, so no path from a request ever reaches the file system."""

    def __init__(self, secure: bool = False, public_url: str | None = None) -> None:
        self.secure = secure
        self.public_url = public_url
        """The page puts this in the links that it gives out."""
        self.thread = ThreadPoolExecutor(1, "site")
        """`respond` runs on this, since making the schema or a zip file takes too long for the event loop."""
        self.sources = dict(GENERATED)
        if (web := files("d6table_server") / "web").is_dir():
            self.sources |= {
                f"/{each.name}": each.read_bytes for each in web.iterdir() if PurePath(each.name).suffix in TYPES
            }

    def respond(self, request: Request, *, healthy: bool = True) -> Response:
        path = request.path.partition("?")[0]
        status, headers, body = self._answer(request, "/index.html" if path == "/" else path, healthy)
        if path in FOR_ANY_ORIGIN:
            headers = headers | {"Access-Control-Allow-Origin": "*"}
        return response(request, (status, headers, body))

    def _answer(self, request: Request, path: str, healthy: bool) -> Answer:
        if request.method not in ("GET", "HEAD"):
            return HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"}, b"Commands go over the websocket at /ws.\n"
        if path == "/healthz":
            return (
                (HTTPStatus.OK, {}, b"ok\n")
                if healthy
                else (HTTPStatus.SERVICE_UNAVAILABLE, {}, b"The store is failing.\n")
            )
        if path == "/address.json":
            return HTTPStatus.OK, {"Content-Type": TYPES[".json"]}, _json({"url": self.public_url})
        if asked := foundry.PATH.fullmatch(path):
            return self._package(request, asked[1], asked[2])
        if path not in self.sources:
            return NOT_FOUND
        file = _file(self.sources[path])
        headers = {"Content-Type": TYPES[PurePath(path).suffix], "ETag": file.tag, "Vary": "Accept-Encoding"}
        status = HTTPStatus.NOT_MODIFIED if file.tag in request.headers.get_all("If-None-Match") else HTTPStatus.OK
        if any("gzip" in each for each in request.headers.get_all("Accept-Encoding")):
            return status, headers | {"Content-Encoding": "gzip"}, file.zipped
        return status, headers, file.body

    def _package(self, request: Request, kind: str, form: str) -> Answer:
        try:
            body = foundry.package(kind, form, foundry.address_of(request.headers, self.secure))
        except foundry.BadAddress as error:
            return HTTPStatus.BAD_REQUEST, {}, f"{error}\n".encode()
        if body is None:
            return HTTPStatus.NOT_FOUND, {}, b"This server was installed without Foundry's packages.\n"
        # Its links depend on the request, so no cache may hand it to someone else.
        return HTTPStatus.OK, {"Content-Type": f"application/{form}", "Cache-Control": "no-store"}, body

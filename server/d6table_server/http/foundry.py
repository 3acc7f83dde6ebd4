"""Foundry's module and companion system, as packages that install and update from this server."""

import re
from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import orjson
from websockets.datastructures import Headers

from d6table_server.table.schema import schema

PATH = re.compile(r"/foundry/(module|system)\.(json|zip)")
HOST = re.compile(r"([A-Za-z0-9_.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?")
SHAPES = {
    "X-Forwarded-Proto": re.compile(r"https?"),
    "X-Forwarded-Host": HOST,
    "Host": HOST,
    "X-Forwarded-Prefix": re.compile(r"(/[A-Za-z0-9_~-][A-Za-z0-9_.~-]*)*/?"),
}


class BadAddress(ValueError):
    pass


def _part(headers: Headers, name: str, default: str = "") -> str:
    # Each proxy on the way may add a value, and the first is the one the client used.
    value = (headers.get_all(name) or [default])[0].partition(",")[0].strip()
    if not SHAPES[name].fullmatch(value):
        raise BadAddress(f"The {name} header is not part of an address.")
    return value


def address_of(headers: Headers, secure: bool) -> str:
    """The server's address as the client knows it, with no slash at the end.

    Anyone can send these headers, so it may go only into the answer to that one request.
    """
    scheme = _part(headers, "X-Forwarded-Proto", "https" if secure else "http")
    host = _part(headers, "X-Forwarded-Host" if "X-Forwarded-Host" in headers else "Host")
    return f"{scheme}://{host}{_part(headers, 'X-Forwarded-Prefix')}".rstrip("/")


def _linked(manifest: bytes, address: str) -> bytes:
    """The manifest, with its links pointing at this server."""
    package: dict[str, Any] = orjson.loads(manifest)
    here = f"{address}/foundry/{package['type']}"
    for needed in package.get("relationships", {}).get("requires", ()):
        needed["manifest"] = f"{address}/foundry/{needed['type']}.json"
    return orjson.dumps(package | {"manifest": f"{here}.json", "download": f"{here}.zip"}, option=orjson.OPT_INDENT_2)


def _title(id: str) -> str:
    """An id as words, as the components' `title` makes them."""
    words = re.sub(r"\b(gm|npc|tn)\b", lambda initials: initials[0].upper(), re.sub(r"[-_.]", " ", id))
    return words[:1].upper() + words[1:]


def _prose(description: str) -> str:
    """What forms show of a description, as the components' `prose` makes it."""
    first, *rest = re.sub(r"`(\d+D[+\d]*)`", r"\1", description).split("\n\n")
    paragraphs = [first, *(paragraph for paragraph in rest if "`" not in paragraph)]
    sentences = (sentence for paragraph in paragraphs for sentence in re.split(r"(?<=\.)\s+", paragraph))
    return " ".join(sentence.strip() for sentence in sentences if "`" not in sentence)


def _labels(shape: Any) -> Iterator[str]:
    """What forms show of a schema: the names of commands, fields and choices, and the notes on them."""
    for key, inner in shape.items() if isinstance(shape, dict) else enumerate(shape):
        if isinstance(inner, dict | list):
            if key in ("commands", "properties", "enum"):
                yield from (_title(id) for id in inner if isinstance(id, str))
            yield from _labels(inner)
        elif key in ("chapter", "description", "label") and inner:
            yield _prose(inner)


def _with_labels(language: bytes) -> bytes:
    labels = {english.replace(".", "_"): english for english in _labels(schema()) if english}
    words = orjson.loads(language)["D6TABLE"] | labels
    return orjson.dumps({"D6TABLE": words}, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS)


def package(kind: str, form: str, address: str) -> bytes | None:
    """A manifest or its zip, if it has been built. Foundry looks for updates where the zip's own manifest says."""
    built = files("d6table_server") / "web" / f"foundry-{kind}.zip"
    if not built.is_file():
        return None
    name, linked = f"{kind}.json", BytesIO()
    with ZipFile(BytesIO(built.read_bytes())) as source:
        manifest = _linked(source.read(name), address)
        if form == "json":
            return manifest
        changed = {name: manifest} | ({"en.json": _with_labels(source.read("en.json"))} if kind == "module" else {})
        with ZipFile(linked, "w") as target:
            for entry in source.infolist():
                target.writestr(entry, changed.get(entry.filename) or source.read(entry), compresslevel=1)
    return linked.getvalue()

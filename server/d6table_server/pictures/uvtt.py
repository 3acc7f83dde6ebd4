"""Reads Universal VTT files (.dd2vtt, .uvtt, .df2vtt): JSON that measures in grid cells."""

import binascii
import re
from codecs import BOM_UTF8
from typing import Annotated, Any, BinaryIO, NamedTuple

import msgspec
import orjson
from msgspec import Meta, Struct

from d6table_rules.model.map import Point, Wall
from d6table_rules.space.points import rounded
from d6table_rules.values.limits import MAX_MAP_METRES
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures.limits import check_json_size, plain_cause
from d6table_server.pictures.walls import Line, fitted

LONG_IMAGE = re.compile(rb'"image"\s*+:\s*+("[^"]{1024,}+")')
FILE_NAME = re.compile(r".*\.\w{3,4}(\?.*)?")
NOT_A_MAP = "That is not a map: it is neither a PNG, WebP or JPEG picture nor a Universal VTT file."
CUT_SHORT = "That file is cut short: its JSON stops before the end. Export or download it again."

Cells = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Position(Struct, gc=False):
    x: Cells
    y: Cells


class Resolution(Struct):
    map_size: Position
    map_origin: Position | None = None


class Portal(Struct):
    bounds: tuple[Position, Position]
    closed: bool = True


class Document(Struct):
    """Lights and whatever else a tool adds are ignored."""

    resolution: Resolution
    line_of_sight: list[list[Position]] | None = None
    objects_line_of_sight: list[list[Position]] | None = None
    portals: list[Portal] | None = None
    image: str | None = None


class UniversalMap(NamedTuple):
    width: float
    height: float
    grid_origin: Point | None
    walls: list[Wall]
    picture: bytes | None
    note: str | None
    """Why it has no picture."""


def read(file: BinaryIO, metres_per_cell: float) -> UniversalMap:
    document = _document(file.read())
    size, origin = document.resolution.map_size, document.resolution.map_origin or Position(0, 0)
    width, height = round(size.x * metres_per_cell, 6), round(size.y * metres_per_cell, 6)
    if not (0 < width <= MAX_MAP_METRES and 0 < height <= MAX_MAP_METRES):
        raise Invalid(
            f"That file's map is {size.x:g} by {size.y:g} cells, or {width:g} by {height:g} m. "
            f"A side must be more than 0 and at most {MAX_MAP_METRES:,} m."
        )

    def shifted(positions: list[Position] | tuple[Position, ...]) -> list[Point]:
        return [(each.x - origin.x, each.y - origin.y) for each in positions]

    lines = [Line("wall", shifted(each)) for each in document.line_of_sight or ()]
    lines += [Line("low", shifted(each)) for each in document.objects_line_of_sight or ()]
    lines += [Line("door" if each.closed else "window", shifted(each.bounds)) for each in document.portals or ()]
    corner = rounded(-each % 1 * metres_per_cell for each in (origin.x, origin.y))
    walls = fitted(lines, (size.x, size.y), metres_per_cell)
    return UniversalMap(width, height, corner if any(corner) else None, walls, *_picture(document.image))


def _document(data: bytes) -> Document:
    data = data.removeprefix(BOM_UTF8)
    if not re.match(rb"\s*+\{", data):
        utf16 = data[:4] in (b"\xff\xfe{\0", b"\xfe\xff\0{")
        raise Invalid("That file is UTF-16 text. Save it again as UTF-8." if utf16 else NOT_A_MAP)
    # orjson sets aside 12 times the size of its input, so the picture, which is nearly all of it, is taken out first.
    image = LONG_IMAGE.search(data)
    rest = data[: image.start(1)] + b"null" + data[image.end(1) :] if image else data
    if not re.search(rb"\}\s*\Z", data[-1024:]):
        raise Invalid(CUT_SHORT)
    check_json_size(len(rest))
    plain = _parsed(rest)
    if "resolution" not in plain:
        raise Invalid("That is not a Universal VTT file: it is JSON, but it has no resolution.")
    try:
        document = msgspec.convert(plain, Document, strict=False)
        if image and "image" in plain and document.image is None:
            document.image = msgspec.json.decode(memoryview(data)[image.start(1) : image.end(1)], type=str)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Invalid(f"That Universal VTT file is malformed: {plain_cause(error)}.") from None
    return document


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        plain: dict[str, Any] = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "UTF-8" in error.msg:
            raise Invalid("That file is not UTF-8 text. Save it again as UTF-8.") from None
        if "unexpected end" in error.msg:
            raise Invalid(CUT_SHORT) from None
        raise Invalid(f"That file is not valid JSON: {error.msg}, on line {error.lineno}.") from None
    return plain


def _picture(image: str | None) -> tuple[bytes | None, str | None]:
    if not image:
        return None, "The file holds no picture. Load one next, and it will go under these walls."
    if len(image) < 1024 and FILE_NAME.fullmatch(image):
        return None, f"The file only names its picture, {image!r}. Load that next, and it will go under these walls."
    try:
        # A data: URL has its base64 after a comma. Padding may have been left off, and too much does no harm.
        return binascii.a2b_base64(image[image.find(",", 0, 100) + 1 :] + "=="), None
    except ValueError:
        raise Invalid("That file's image is neither a file name nor whole base64. Export it again.") from None

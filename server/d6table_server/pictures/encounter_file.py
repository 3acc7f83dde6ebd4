"""Reads an exported encounter, whose `tiles` may hold its map's picture as base64, by "column,row".

Its `pictures` may hold its portraits and its pages' pictures, by the address that they had where it was exported.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BytesIO

import msgspec
import orjson
from msgspec import Raw, Struct

from d6table_rules.model.map import Pixels
from d6table_rules.values.bounded import Address
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures import single, tiling
from d6table_server.pictures.limits import check_json_size, plain_cause
from d6table_server.pictures.reports import Contents, Report


class _Picture(Struct):
    width: Pixels
    height: Pixels


class _Map(Struct):
    picture: _Picture


class _Records(Struct):
    map: tuple[_Map]


def read(data: bytes) -> Iterator[Report]:
    """The tiles are encoded afresh like any other picture. All the rest is for `encounter.import` to check."""
    try:
        parts = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=dict[str, Raw])
        tiles = msgspec.json.decode(parts.pop("tiles", b"{}"), type=dict[str, bytes])
        pictures = msgspec.json.decode(parts.pop("pictures", b"{}"), type=dict[Address, bytes])
        check_json_size(sum(map(len, parts.values())))
        file = {key: orjson.loads(bytes(part)) for key, part in parts.items()}
        picture = msgspec.convert(file.get("records"), _Records).map[0].picture if tiles else None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"That is not a whole encounter file: {plain_cause(error)}.") from None
    size = (picture.width, picture.height) if picture else None
    if size:
        yield from tiling.encoded_afresh(tiles, size)
    for address, picture_file in pictures.items():
        yield single.picture(BytesIO(picture_file), address, len(pictures))
    yield Contents({"file": file}, size, carried=tuple(pictures))

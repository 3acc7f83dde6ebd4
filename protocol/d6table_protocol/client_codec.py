"""The Python client's side of the wire: messages to bytes and back, with `msgpack`."""

from typing import get_args

import msgpack
from msgspec import convert, to_builtins

from d6table_protocol.messages import Hello, Map, ServerMessage

_SERVER_TYPES = {kind.__struct_config__.tag: kind for kind in get_args(ServerMessage)}


def to_server(message: Hello | Map) -> bytes:
    """Arguments may also hold sets, enums, dataclasses and structs, which are sent as plain lists, values and maps."""
    data: bytes = msgpack.packb(message, default=to_builtins)
    return data


def from_server(data: bytes) -> ServerMessage | None:
    """None for a type that this version does not know."""
    fields = msgpack.unpackb(data, strict_map_key=False)
    kind = _SERVER_TYPES.get(fields.get("type"))
    message: ServerMessage | None = convert(fields, kind) if kind else None
    return message

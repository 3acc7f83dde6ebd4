"""Messages to bytes and back."""

from typing import Any, get_args

from msgspec import DecodeError, Struct, msgpack

from d6table_protocol.messages import MAX_DEPTH, ClientMessage, ServerMessage

UNREADABLE = (DecodeError, UnicodeDecodeError, RecursionError)

encode = msgpack.Encoder().encode
_decode_client = msgpack.Decoder(ClientMessage).decode
_decode_server = msgpack.Decoder(ServerMessage).decode
_SERVER_TYPES = {kind.__struct_config__.tag for kind in get_args(ServerMessage)}


class Malformed(Exception):
    def __init__(self, message: str, id: str | None = None) -> None:
        super().__init__(message)
        self.id = id


class _Envelope(Struct):
    type: Any = None
    id: Any = None


def from_client(data: bytes | bytearray) -> ClientMessage:
    try:
        message: ClientMessage = _decode_client(data)
    except UNREADABLE as error:
        raise Malformed(f"That message is malformed: {explain(data, error)}.", _id_in(data)) from None
    return message


def from_server(data: bytes) -> ServerMessage | None:
    """None for a type this version does not know."""
    message: ServerMessage | None = None
    if msgpack.decode(data, type=_Envelope).type in _SERVER_TYPES:
        message = _decode_server(data)
    return message


def explain(data: Any, error: Exception) -> str:
    """Why some msgpack was turned away. No message type nests deeply, so depth only needs measuring after a failure."""
    try:
        level = [msgpack.decode(data)]
    except RecursionError:
        level = None
    except (*UNREADABLE, TypeError, ValueError) as unreadable:
        return f"it is not readable as msgpack ({unreadable})"
    for _ in range(MAX_DEPTH):
        level = level and [
            item
            for each in level
            if isinstance(each, dict | list)
            for item in (each.values() if isinstance(each, dict) else each)
        ]
    if level is None or any(isinstance(each, dict | list) for each in level):
        return f"it nests more than {MAX_DEPTH} levels deep"
    return str(error)[:400].replace("`$.", "`")


def _id_in(data: bytes | bytearray) -> str | None:
    try:
        id = msgpack.decode(data, type=_Envelope).id
    except (*UNREADABLE, TypeError, ValueError):
        return None
    return id[:200] if isinstance(id, str) else None

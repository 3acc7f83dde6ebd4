"""Messages to bytes and back."""

from typing import Any, get_args

from msgspec import DecodeError, Struct, msgpack

from d6table_protocol.messages import MAX_DEPTH, VERSION, ClientMessage, ServerMessage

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
    version: Any = None


def from_client(data: bytes) -> ClientMessage:
    try:
        message: ClientMessage = _decode_client(data)
    except UNREADABLE as error:
        raise _malformed(data, error) from None
    return message


def from_server(data: bytes) -> ServerMessage | None:
    """None for a type this version does not know."""
    message: ServerMessage | None = None
    if msgpack.decode(data, type=_Envelope).type in _SERVER_TYPES:
        message = _decode_server(data)
    return message


def unreadable(data: Any) -> str | None:
    """Why some msgpack fits no type at all. No type nests deeply, so depth only needs measuring after a failure."""
    try:
        level = [msgpack.decode(data)]
    except RecursionError:
        level = None
    except (*UNREADABLE, TypeError, ValueError) as error:
        return f"it is not readable as msgpack ({error})"
    for _ in range(MAX_DEPTH):
        level = level and [
            item
            for each in level
            if isinstance(each, dict | list)
            for item in (each.values() if isinstance(each, dict) else each)
        ]
    if level is None or any(isinstance(each, dict | list) for each in level):
        return f"it nests more than {MAX_DEPTH} levels deep"
    return None


def _malformed(data: bytes, error: Exception) -> Malformed:
    try:
        envelope = msgpack.decode(data, type=_Envelope)
    except (*UNREADABLE, TypeError, ValueError):
        envelope = _Envelope()
    if envelope.type == "hello" and type(envelope.version) is int and envelope.version != VERSION:
        return Malformed(
            f"This server speaks version {VERSION} of the protocol, not {envelope.version}. Update the older."
        )
    id = envelope.id[:200] if isinstance(envelope.id, str) else None
    # Only a program can get the envelope wrong, so msgspec's own words will do.
    cause = unreadable(data) or str(error)[:400].replace("`$.", "`")
    return Malformed(f"That message is malformed: {cause}.", id)

"""The server's side of the wire: messages to bytes and back, with `msgspec`."""

from typing import Any

from msgspec import DecodeError, Struct, msgpack

from d6table_protocol.messages import MAX_DEPTH, VERSION, ClientMessage

UNREADABLE = (DecodeError, UnicodeDecodeError, RecursionError)

encode = msgpack.Encoder().encode
_decode_client = msgpack.Decoder(ClientMessage).decode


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


def unreadable(data: Any) -> str | None:
    """Why these bytes fit no type: they are not msgpack, or they nest too deeply. None if neither is the reason.

    No type nests deeply, so depth is only measured after decoding has failed.
    """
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

import asyncio
import gc
import weakref

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from websockets.frames import Opcode
from websockets.protocol import Protocol, Side

from d6table_server.net import sockets
from d6table_server.net.sockets import Socket, Sockets
from d6table_server.runtime.frames import frame

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
LOOKS_LIKE_A_FRAME = b"\x82\x81\0\0\0\0x"


class Listener(Socket):
    def on_request(self, request):
        self.heard = []

    def on_message(self, data):
        self.heard.append(data)

    def on_end(self, *, fell_behind=False):
        pass


def connected(everyone):
    socket = Listener(everyone)
    socket.transport = type("Sink", (), {"is_closing": bool, "write": len})
    socket.read(UPGRADE)
    return socket


def framed(message, fragmented):
    """Masked with zeros, so that a payload which looks like a frame still does on the wire."""
    parts = [(Opcode.BINARY, message, True)]
    if fragmented:
        parts = [(Opcode.BINARY, message[:1], False), (Opcode.PING, b"", True), (Opcode.CONT, message[1:], True)]
    for opcode, payload, fin in parts:
        header = bytearray(frame(payload).removesuffix(payload))
        header[0] = fin << 7 | opcode
        header[1] |= 0x80
        yield bytes(header) + bytes(4)
        yield payload


messages = st.lists(st.tuples(st.binary(max_size=200) | st.just(LOOKS_LIKE_A_FRAME), st.booleans()), max_size=5)


@given(messages, st.randoms())
@example([(LOOKS_LIKE_A_FRAME, False), (b"x" + LOOKS_LIKE_A_FRAME, True), (b"y", False)], None)
def test_the_same_messages_are_heard_however_their_bytes_arrive(sent, chance):
    async def hear():
        socket = connected(Sockets(0))
        pending = b""
        for piece in (piece for message in sent for piece in framed(*message)):
            pending += piece
            cut = chance.choice([0, len(pending), chance.randint(0, len(pending))]) if chance else len(pending)
            socket.read(pending[:cut])
            pending = pending[cut:]
        socket.read(pending)
        return socket.heard

    assert asyncio.run(hear()) == [message for message, _ in sent]


@pytest.mark.parametrize("length", [0, 125, 126, 65535, 65536])
def test_outgoing_frames_are_those_that_the_library_would_make(length):
    (library := Protocol(Side.SERVER)).send_binary(payload := b"x" * length)
    assert frame(payload) == b"".join(library.data_to_send())


async def test_the_parsers_of_closed_connections_are_freed_once_there_are_many(monkeypatch):
    monkeypatch.setattr(sockets, "CLOSED_BEFORE_COLLECTING", 3)
    everyone = Sockets(0)
    some = [connected(everyone) for _ in range(3)]
    parsers = [weakref.ref(each.protocol) for each in some]
    gc.collect()
    while some:
        some.pop().connection_lost(None)
    everyone.free_closed()
    assert [parser() for parser in parsers] == [None] * 3

import asyncio

from hypothesis import example, given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from d6table_server.net.sockets import Socket, Sockets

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


def framed(message, fragmented):
    """Masked with zeros, so that a payload which looks like a frame still does on the wire."""
    parts = [(Opcode.BINARY, message, True)]
    if fragmented:
        parts = [(Opcode.BINARY, message[:1], False), (Opcode.PING, b"", True), (Opcode.CONT, message[1:], True)]
    for opcode, payload, fin in parts:
        header = bytearray(Frame(opcode, payload, fin).serialize(mask=False).removesuffix(payload))
        header[1] |= 0x80
        yield bytes(header) + bytes(4)
        yield payload


messages = st.lists(st.tuples(st.binary(max_size=200) | st.just(LOOKS_LIKE_A_FRAME), st.booleans()), max_size=5)


@given(messages, st.randoms())
@example([(LOOKS_LIKE_A_FRAME, False), (b"x" + LOOKS_LIKE_A_FRAME, True), (b"y", False)], None)
def test_the_same_messages_are_heard_however_their_bytes_arrive(sent, chance):
    async def hear():
        socket = Listener(Sockets(0))
        socket.transport = type("Sink", (), {"is_closing": bool, "write": len})
        socket.read(UPGRADE)
        pending = b""
        for piece in (piece for message in sent for piece in framed(*message)):
            pending += piece
            cut = chance.choice([0, len(pending), chance.randint(0, len(pending))]) if chance else len(pending)
            socket.read(pending[:cut])
            pending = pending[cut:]
        socket.read(pending)
        return socket.heard

    assert asyncio.run(hear()) == [message for message, _ in sent]

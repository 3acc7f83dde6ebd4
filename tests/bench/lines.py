"""A blocking websocket client that does so little that what is timed is the server."""

import itertools
import socket
import struct

from msgspec import msgpack

TEXT, BINARY = 1, 2
_ids = itertools.count()


def masked(opcode, payload):
    """With a mask of zeros, which a server must apply like any other."""
    size = bytes([128 + len(payload)]) if len(payload) < 126 else struct.pack("!BH", 254, len(payload))
    return bytes([128 + opcode]) + size + bytes(4) + payload


def request(op, args, kind="command", id=None):
    return masked(BINARY, msgpack.encode({"type": kind, "id": id or f"b{next(_ids)}", "op": op, "args": args}))


class Line:
    """Each step of opening one is a call of its own, so that a crowd can take them together."""

    def __init__(self, port, path="/ws"):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.write, self.unread = self.socket.sendall, bytearray()
        self.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def _fill(self):
        data = self.socket.recv(1 << 18)
        assert data, "the server hung up"
        self.unread += data

    def _take(self, count):
        while len(self.unread) < count:
            self._fill()
        taken = self.unread[:count]
        del self.unread[:count]
        return taken

    def opened(self):
        while b"\r\n\r\n" not in self.unread:
            self._fill()
        response = self._take(self.unread.index(b"\r\n\r\n") + 4)
        assert b" 101 " in response, response
        return self

    def frame(self):
        _, size = self._take(2)
        return self._take(size if size < 126 else int.from_bytes(self._take(2 if size == 126 else 8)))

    def hello(self, key, **more):
        self.write(masked(BINARY, msgpack.encode({"type": "hello", "version": 1, "key": key, **more})))
        return self

    def reply(self):
        """The next message that is not news, undecoded."""
        while not (data := self.frame()) or data.startswith((b"update", b"presence"), 7):
            pass
        return data

    def welcomed(self):
        self.welcome = self.reply()
        assert self.welcome[7:14] == b"welcome", self.welcome
        return self

    def attempt(self, op, args, kind="command"):
        """Whether it was accepted."""
        self.write(request(op, args, kind))
        self.answer = self.reply()
        return self.answer[7:14] != b"refused"

    def do(self, op, /, **args):
        assert self.attempt(op, args), self.answer

    def ask(self, op, /, **args):
        assert self.attempt(op, args, "query"), self.answer

    def burst(self, op, args, count):
        self.write(b"".join(request(op, args) for _ in range(count)))
        for _ in range(count):
            answer = self.reply()
            assert answer[7:11] == b"done", answer


def join(port, key, **more):
    return Line(port).opened().hello(key, **more).welcomed()


def crowd(ports, key, count, **more):
    """They all knock before any is answered."""
    lines = [Line(port) for port in itertools.islice(itertools.cycle(ports), count)]
    for line in lines:
        line.opened().hello(key, **more)
    return [line.welcomed() for line in lines]


def hang_up(lines):
    for line in lines:
        line.socket.close()

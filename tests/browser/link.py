"""A network link between one browser and the server, which can stall or be cut."""

import asyncio
from contextlib import suppress


class Link:
    """A loopback proxy. It serves the table under a path of its own, as a reverse proxy might."""

    PATH = b"/games/raid/"

    def __init__(self, port):
        self.port, self.up, self.sockets = port, True, []
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def __aenter__(self):
        self.listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}{self.PATH.decode()}"
        return self

    async def __aexit__(self, *_):
        self.cut()
        self.flowing.set()
        self.listener.close()

    def to(self, link):
        """The same link to the table, by way of this proxy."""
        return f"{self.url}#{link.partition('#')[2]}"

    def stall(self):
        """Nothing gets through, and neither end is told."""
        self.flowing.clear()

    def cut(self):
        """Only websockets. A script may be on its way at any moment, and a browser never asks twice for one."""
        self.up = False
        for writer in self.sockets:
            writer.close()

    def restore(self):
        self.up = True
        self.flowing.set()

    async def _relay(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            request = await reader.readuntil(b"\r\n\r\n")
            if is_socket := b"upgrade: websocket" in request.lower():
                self.sockets.append(writer)
            await self.flowing.wait()
            if (self.up or not is_socket) and request.startswith(b"GET " + self.PATH):
                answers, upstream = await asyncio.open_connection("127.0.0.1", self.port)
                upstream.write(request.replace(self.PATH, b"/", 1))
                await asyncio.gather(self._copy(reader, upstream), self._copy(answers, writer))
        writer.close()

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await self.flowing.wait()
                writer.write(data)
        writer.close()

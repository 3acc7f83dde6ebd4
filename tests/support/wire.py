"""A bare client written from the protocol page, with another msgpack library than the server's."""

import asyncio
import itertools

import msgpack
from websockets.asyncio.client import connect

from d6table_protocol.patches import apply

_ids = itertools.count()


class Wire:
    def __init__(self, socket):
        self.socket, self.state, self.log, self.seq, self.heard = socket, {}, [], 0, bytearray()

    async def send(self, **message):
        await self.socket.send(msgpack.packb(message))

    async def receive(self, *, presence=False):
        while True:
            data = await asyncio.wait_for(self.socket.recv(), 30)
            self.heard += data
            message = msgpack.unpackb(data)
            if message["type"] == "welcome":
                self.welcome = message
                if "state" in message:
                    self.state, self.log = message["state"], list(message["log"])
            for update in [message] if message["type"] == "update" else message.get("missed", []):
                assert update["seq"] > self.seq
                self.state, self.seq = apply(self.state, update["patch"]), update["seq"]
                self.log += update["log"]
            if message["type"] == "welcome":
                self.seq = message["seq"]
            if presence or message["type"] != "presence":
                return message

    async def reply(self):
        while (message := await self.receive())["type"] == "update":
            pass
        return message

    async def attempt(self, op, args=None, id=None):
        await self.send(type="command", id=id or f"c{next(_ids)}", op=op, args=args or {})
        return await self.reply()

    async def do(self, op, /, **args):
        reply = await self.attempt(op, args)
        assert reply["type"] == "done", reply
        return reply["result"]

    async def ask(self, op, /, **args):
        await self.send(type="query", id=f"q{next(_ids)}", op=op, args=args)
        reply = await self.reply()
        assert reply["type"] == "answer", reply
        return reply["result"]

    async def settle(self):
        """Take in everything sent so far."""
        await self.send(type="ping")
        assert (await self.reply())["type"] == "pong"
        return self

    async def closed(self):
        await asyncio.wait_for(self.socket.wait_closed(), 30)
        return self.socket.close_code


class Switchboard:
    """Opens connections to one port, and closes them all at the end."""

    def __init__(self, port, tls=None):
        self.url, self.tls, self.wires = f"ws{'s' * bool(tls)}://127.0.0.1:{port}/ws", tls, []

    async def open(self, **options):
        socket = await connect(
            self.url, ssl=self.tls, max_size=None, close_timeout=0, open_timeout=60, proxy=None, **options
        )
        self.wires.append(wire := Wire(socket))
        return wire

    async def join(self, key, *, resuming=None, **hello):
        wire = await self.open(max_queue=None)
        if resuming:
            wire.state, wire.log, wire.seq = resuming.state, list(resuming.log), resuming.seq
            hello = {"epoch": resuming.welcome["epoch"], "seq": resuming.seq} | hello
        await wire.send(type="hello", version=1, key=key, **hello)
        assert (message := await wire.receive())["type"] == "welcome", message
        return wire

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for wire in self.wires:
            wire.socket.transport.abort()

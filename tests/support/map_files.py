"""Small map files with the quirks of real ones, and a bare client for uploading them."""

import asyncio
import http.client
import json
from base64 import b64encode
from io import BytesIO
from random import Random

import msgpack
from PIL import Image
from websockets.asyncio.client import connect

RED, BLUE = (200, 30, 30), (30, 30, 200)


def encoded(image, format="PNG", **options):
    image.save(file := BytesIO(), format, **options)
    return file.getvalue()


def halves(width=600, height=400):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (width // 2, 0, width, height))
    return image


def noise(width, height, seed=0):
    """A picture that does not compress."""
    return encoded(Image.frombytes("RGB", (width, height), Random(seed).randbytes(width * height * 3)))


def xy(*points):
    return [{"x": x, "y": y} for x, y in points]


def portal(a, b, *, closed=True):
    return {"position": xy(a)[0], "bounds": xy(a, b), "rotation": 0, "closed": closed, "freestanding": False}


def uvtt(*walls, size=(10, 8), origin=(0, 0), picture=None, **fields):
    resolution = {"map_origin": xy(origin)[0], "map_size": xy(size)[0], "pixels_per_grid": 60}
    document = {"format": 0.3, "resolution": resolution, "line_of_sight": [xy(*each) for each in walls], "portals": []}
    image = {"image": b64encode(picture).decode()} if picture else {}
    return json.dumps(document | image | fields, indent="\t").encode()


async def fetch(port, key, address, size=""):
    def get():
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", f"/pictures/{key.partition('.')[0]}/{address}{size}.webp")
        response = connection.getresponse()
        return response.status, response.headers, response.read()

    return await asyncio.to_thread(get)


class Uploader:
    """Written from the protocol page."""

    def __init__(self, port, key):
        self.url, self.key, self.heard = f"ws://127.0.0.1:{port}/upload", key, []

    async def offer(self, size, **fields):
        self.socket = await connect(self.url, proxy=None, max_queue=None, close_timeout=0)
        await self.socket.send(msgpack.packb({"type": "hello", "version": 1, "key": self.key}))
        await self.socket.send(msgpack.packb({"type": "upload", "size": size, **fields}))
        return await self.receive()

    async def receive(self):
        self.heard.append(message := msgpack.unpackb(await self.socket.recv()))
        return message

    async def send(self, data):
        for start in range(0, len(data), 60_000):
            await self.socket.send(data[start : start + 60_000])

    async def outcome(self):
        while self.heard[-1]["type"] == "progress":
            await self.receive()
        await self.socket.close()
        return self.heard[-1]

    async def upload(self, data, **fields):
        if (await self.offer(len(data), **fields))["type"] == "progress":
            await self.send(data)
        return await self.outcome()

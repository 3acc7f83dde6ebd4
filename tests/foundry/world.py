"""A fake of Foundry's server. As the real one does, it sends every document to every user and stamps each sender."""

import asyncio
import json
import mimetypes
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

from websockets.asyncio.server import broadcast
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response

FAKE = Path(__file__).with_name("fake")
ROLES = {"Gail": 4, "Gus": 3, "Mina": 1, "Omar": 1}
OWNER, LOCKED = 3, 2
OTHER_SYSTEM = {
    "id": "other",
    "version": "1.0",
    "primaryTokenAttribute": "attributes.hp",
    "grid": {"distance": 5, "units": "ft"},
    "documentTypes": {"Actor": {"character": {}}},
}


def user_id(name):
    return name.ljust(16, "0")


def install(manifest_url):
    """A package's files, fetched as Foundry's Setup screen does it."""
    with urlopen(manifest_url) as manifest, urlopen(json.load(manifest)["download"]) as download:
        package = ZipFile(BytesIO(download.read()))
    return {name: package.read(name) for name in package.namelist()}


def merged(target, changes):
    if not (isinstance(target, dict) and isinstance(changes, dict)):
        return changes
    return target | {key: merged(target.get(key), value) for key, value in changes.items()}


class World:
    def __init__(self, packages, generation):
        self.generation = generation
        self.files = packages["module"]
        self.module = json.loads(self.files["module.json"])
        self.system = json.loads(packages["system"]["system.json"])
        self.translations = [json.loads(self.files[each["path"]]) for each in self.module["languages"]]
        self.sources = {
            f"User.{user_id(name)}": {"_id": user_id(name), "name": name, "role": role} for name, role in ROLES.items()
        } | {"Scene.warehouse0000000": {"_id": "warehouse0000000", "name": "Warehouse", "active": True}}
        self.settings, self.sockets = {}, set()
        self.heard = []
        """Everything that any browser has ever sent."""
        self.gate = asyncio.Event()
        """Writes wait while this is shut."""
        self.gate.set()

    @property
    def writes(self):
        return [message for message in self.heard if message["kind"] != "emit"]

    def all(self, kind):
        return [source for uuid, source in self.sources.items() if uuid.split(".")[-2] == kind]

    @property
    def cards(self):
        return [message["content"] for message in self.all("ChatMessage")]

    def respond(self, _, request):
        path = request.path.partition("?")[0]
        if path == "/socket":
            return None
        name = path.rpartition("/")[2] or "index.html"
        packed = path.removeprefix("/module/").removeprefix("/modules/d6table/")
        body = self.files[packed] if packed != path else (FAKE / name).read_bytes()
        return Response(200, "OK", Headers({"Content-Type": mimetypes.guess_type(name)[0]}), body)

    async def attend(self, socket):
        user = socket.request.path.partition("?")[2]
        shared = ("generation", "module", "system", "translations", "settings", "sources")
        self.sockets.add(socket)
        broadcast([socket], json.dumps({"kind": "world"} | {name: getattr(self, name) for name in shared}))
        with suppress(ConnectionClosed):
            async for text in socket:
                message = json.loads(text) | {"user": user}
                self.heard.append(message)
                if message["kind"] == "emit":
                    broadcast(self.sockets - {socket}, json.dumps(message))
                    continue
                await self.gate.wait()
                if not (error := self._objection(message)):
                    broadcast(self.sockets, json.dumps(self._apply(message)))
                await socket.send(json.dumps({"kind": "answer", "id": message["id"], "error": error}))
        self.sockets.remove(socket)

    def _objection(self, message):
        uuids, creating = message.get("changes", {}), message.get("action") == "create"
        chatting = creating and all(each.get("author") == message["user"] for each in uuids.values())
        editing_own = uuids and all(self.sources.get(uuid, {}).get("author") == message["user"] for uuid in uuids)
        playing = message.get("action") == "update" and all(
            self._may_update(message["user"], uuid, change) for uuid, change in uuids.items()
        )
        if self.sources[f"User.{message['user']}"]["role"] < 3 and not (playing or chatting or editing_own):
            return "You lack permission."
        # Whether Foundry refuses a repeated id or overwrites is not known, so each version does one.
        if creating and self.generation == 13 and uuids.keys() & self.sources.keys():
            return "That id already exists."
        return None

    def _may_update(self, user, uuid, change):
        """A player may change themselves, an actor they own and its tokens, and work a door that is not locked."""
        source, kind = self.sources.get(uuid, {}), uuid.split(".")[-2]
        if kind == "Wall":
            return change.keys() <= {"_id", "ds"} and LOCKED not in (source.get("ds"), change.get("ds"))
        actor = self.sources.get(f"Actor.{source.get('actorId')}", {}) if kind == "Token" else source
        return uuid == f"User.{user}" or (actor.get("ownership", {}).get(user) == OWNER and "ownership" not in change)

    def _apply(self, message):
        if message["kind"] == "setting":
            self.settings[message["key"]] = message["value"]
            return message
        for uuid, change in message["changes"].items():
            if message["action"] == "delete":
                self.sources = {key: source for key, source in self.sources.items() if not key.startswith(uuid)}
                continue
            # Whatever the sender put there, `_stats` is the server's. Whoever creates an actor owns it.
            stamped = {"_stats": {"lastModifiedBy": message["user"]}}
            if message["action"] == "create" and uuid.split(".")[-2] == "Actor":
                stamped["ownership"] = {message["user"]: 3}
            self.sources[uuid] = merged(merged(self.sources.get(uuid), change), stamped)
        return message | {"sources": {uuid: self.sources.get(uuid) for uuid in message["changes"]}}

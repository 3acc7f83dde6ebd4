"""Two nodes and their clients with no sockets and no clock, so that one seed decides everything that happens.

The nodes are real rooms on real connections to one SQLite file, which makes them rival writers as on Redis.
"""

import itertools
import random

import msgpack
from msgspec import Raw
from websockets.protocol import Protocol, Side

from d6table_protocol.messages import Command, Hello, Query
from d6table_protocol.patches import apply
from d6table_server.runtime.room import Room
from d6table_server.stores import Head, StoreError
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.history import read_change
from d6table_server.table.registry import QUERIES
from d6table_server.table.table import Table
from support.chaos import SECRETS, Chaos, staged
from support.fogged import VAULT_SECRETS, FoggedChaos
from support.play import ScriptedChance


class Node:
    def __init__(self, world):
        self.world, self.store = world, SqliteStore(world.path)
        # What is simulated is the death of a process, after which unsynced writes are still there.
        self.store._db.execute("PRAGMA synchronous = OFF")
        self.restart()

    def restart(self):
        table = Table.load(self.store, self.world.id)
        drawn, table.chance = table.drawn, ScriptedChance(self.world.random.random())
        table.chance.ids, table.chance.public.drawn = self.world.ids, drawn[0]
        self.room, self.in_flight = Room(table, self), None

    def wake(self, room):
        pass

    def run_query(self, query, member, id):
        member.hear({"type": "answer", "id": id, "result": query(self.store)})

    def step(self, *, fails=None):
        """Half a commit: to the store, or back from it. Anything may happen in between."""
        if self.in_flight:
            (batch, outcome), self.in_flight = self.in_flight, None
            writes = (self.room.confirm if type(outcome) is Head else self.room.recover)(batch, outcome)
            for to, data in writes.items():
                to.send(data)
            return
        batch = self.room.prepare_batch()
        (outcome,) = [None] if fails == "before" else self.store.append([batch.append])
        self.in_flight = batch, StoreError("planned") if fails else outcome


class Link:
    """One connection. A client that has moved on hears nothing more from it."""

    def __init__(self, client, node):
        self.client, self.node, self.room = client, node, None
        self.socket = Protocol(Side.CLIENT, max_size=None)

    def send(self, data):
        self.socket.receive_data(data)
        for frame in self.socket.events_received():
            self.hear(msgpack.unpackb(frame.data))

    def hear(self, message):
        if self.client.link is self:
            self.client.hear(message)

    def welcome(self, room, data):
        self.room = room
        self.send(data)
        return self.client.link is self

    def disconnect(self, code, message):
        if self.client.link is self:
            self.client.drop()

    refuse_hello = disconnect


class Client:
    def __init__(self, world, seat):
        self.world, self.seat, self.link = world, seat, None
        self.state, self.epoch, self.seq = None, None, 0
        self.unanswered, self.answered, self.said = {}, [], b""

    def connect(self, node):
        self.drop()
        self.link = Link(self, node)
        key = self.world.truth.keys.of(self.world.seat(self.seat))
        node.room.take(self.link, Hello(1, key, epoch=self.epoch, seq=self.seq))

    def drop(self):
        if self.link and self.link.room:
            self.link.room.members.pop(self.link, None)
        self.link = None

    def send(self, request):
        self.unanswered[request.id] = request
        if self.link and self.link.room:
            self.link.room.take(self.link, request)

    def hear(self, message):
        request = self.unanswered.get(message.get("id"))
        if self.seat != "gm":
            heard, said = msgpack.packb(message), bytes(request.args) if request else b""
            echo = message["type"] == "refused" and not request
            assert echo or not any(secret in heard and secret not in said for secret in self.world.secrets), message
        if message["type"] == "welcome":
            self.state, self.epoch = message.get("state", self.state), message["epoch"]
        for update in [message] if message["type"] == "update" else message.get("missed", []):
            assert update["seq"] > self.seq
            self.state, self.seq = apply(self.state, update["patch"]), update["seq"]
        if message["type"] == "welcome":
            self.seq = message["seq"]
        elif message["type"] == "done":
            self.world.catch_up()
            assert self.world.stored[self.seat, message["id"]] == message, "an answer is what the store holds"
            self.answered = [*self.answered[-5:], request] if request else self.answered
        if request and message.get("code") != "unavailable":
            del self.unanswered[request.id]


class World:
    def __init__(self, path, seed, *, fog=False):
        play, seats = staged(seed, modules=seed % 2 == 1)
        self.chaos = (FoggedChaos if fog else Chaos)(play, seats, seed)
        self.secrets = (*SECRETS, *VAULT_SECRETS) if fog else SECRETS
        self.path, self.id, self.random = path, play.table.listing.id, random.Random(seed)
        self.ids, self.stored, self.views = itertools.count(1000), {}, {}
        self.store = SqliteStore(path)
        listing = play.table.listing._replace(secret=random.Random(seed).randbytes(32), epoch="first")
        self.store.create([(listing, 0, Table(listing, play.table.state).snapshot())])
        self.truth = play.table = Table.load(self.store, self.id)
        self.play, self.seat = play, play.seat
        self.nodes = [Node(self), Node(self)]
        self.clients = [Client(self, seat) for seat in ("gm", "gm", *seats)]

    def catch_up(self):
        for data in self.store.changes(self.id, self.truth.seq + 1, 2**40):
            change = read_change(data)
            assert change.seq == self.truth.seq + 1
            if change.id:
                assert (change.seat, change.id) not in self.stored, "a command applies once"
                self.stored[change.seat, change.id] = msgpack.unpackb(change.done)
            self.truth.catch_up(Head(change.seq), [data])
            self.views = {}

    def step(self):
        pick, luck = self.random.choice, self.random.random()
        node, client = pick(self.nodes), pick([each for each in self.clients if self.seat(each.seat)])
        if luck < 0.35:
            by, op, args = self.chaos.next()
            kind = Query if op in QUERIES else Command
            pick([each for each in self.clients if each.seat == by]).send(
                kind(f"c{next(self.ids)}", op, Raw(msgpack.packb(args)))
            )
        elif luck < 0.85:
            node.step(fails=pick(["before", "after"]) if luck > 0.83 else None)
        elif luck < 0.86:
            client.drop()
        elif luck < 0.862:
            for each in self.clients:
                if each.link and each.link.node is node:
                    each.drop()
            node.restart()
        elif not client.link:
            client.connect(node)
        else:
            for request in [*client.unanswered.values(), *client.answered[:1]]:
                client.send(request)
        self.check()

    def check(self):
        """A client whose node is up to date has exactly what a fresh join would get."""
        self.catch_up()
        for client in self.clients:
            if client.link and client.link.room and client.link.room.table.head.seq == self.truth.seq:
                if client.seat not in self.views:
                    self.views[client.seat] = self.play.state(client.seat)
                assert client.state == self.views[client.seat]

    def finish(self):
        """In calm weather everything lands."""
        clients = [each for each in self.clients if self.seat(each.seat)]
        for _ in range(50):
            for client in (each for each in clients if self.seat(each.seat)):
                if not client.link:
                    client.connect(self.nodes[0])
                for request in list(client.unanswered.values()):
                    client.send(request)
            for node in [*self.nodes * 3]:
                node.step()
                node.step()
            self.check()
        for client in (each for each in clients if self.seat(each.seat)):
            assert (client.unanswered, client.state) == ({}, self.play.state(client.seat))
        for store in (self.store, *(node.store for node in self.nodes)):
            store.close()

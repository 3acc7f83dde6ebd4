"""Pointing at the map. It reaches everyone at the table, on any node, and is never logged or stored."""

import asyncio

from d6table_protocol.codec import encode
from d6table_protocol.messages import Pointed
from d6table_rules.model.records import Map, Seat
from d6table_server.runtime.frames import frame
from d6table_server.runtime.hub import Hub
from d6table_server.runtime.room import Room


class Pointing:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._loop = asyncio.get_running_loop()
        hub.store.receive_relays(self._on_relay)

    def point(self, room: Room, seat_id: str, at: tuple[float, float]) -> None:
        """A spot that is not on the map is ignored, since the map may have changed while it was on its way."""
        state, table = room.table.state, room.table.listing.id
        map, seat = state.get(Map, "map"), state.get(Seat, seat_id)
        if not (map and seat and 0 <= at[0] <= map.width and 0 <= at[1] <= map.height):
            return
        message = encode(Pointed(seat.name, at))
        self._show(table, message)
        self._hub.spawn(self._hub.store_thread.try_call(self._hub.store.relay, table, message))

    def _on_relay(self, table: str, message: bytes) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._show, table, message)

    def _show(self, table: str, message: bytes) -> None:
        if room := self._hub.rooms.get(table):
            self._hub.outbox.add(dict.fromkeys(room.members, frame(message)))

"""Decides the order of the queries that read the store, such as pages of history, and sends their answers.

One runs at a time. Tables take turns, and within a table its connections do, so nobody waits behind another's queue.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from d6table_server.runtime.frames import frame
from d6table_server.runtime.outbox import Outbox
from d6table_server.runtime.room import Member, Room, refusal
from d6table_server.table.context import BackgroundQuery

MOST_WAITING = 64
"""For one connection. It is more than the rate limit lets a seat send at once."""
TOO_MANY = f"Slow down: {MOST_WAITING} of this connection's queries are waiting already."

Waiting = deque[tuple[BackgroundQuery, str]]


class BackgroundQueries:
    def __init__(
        self,
        answer: Callable[[BackgroundQuery, str], Awaitable[bytes]],
        spawn: Callable[[Coroutine[Any, Any, None]], None],
        outbox: Outbox,
    ) -> None:
        self._answer, self._spawn, self._outbox = answer, spawn, outbox
        self._tables: dict[Room, dict[Member, Waiting]] = {}
        """At both levels, whoever is first is next."""
        self._running = False

    def add(self, query: BackgroundQuery, member: Member, id: str) -> None:
        if not member.room:
            return
        waiting = self._tables.setdefault(member.room, {}).setdefault(member, deque())
        if len(waiting) >= MOST_WAITING:
            self._outbox.add({member: frame(refusal("rate-limited", TOO_MANY, id))})
            return
        waiting.append((query, id))
        if not self._running:
            self._running = True
            self._spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._tables:
                table, members = next(iter(self._tables.items()))
                member, waiting = next(iter(members.items()))
                if member.room:
                    data = await self._answer(*waiting.popleft())
                    self._outbox.add({member: frame(data)})
                del members[member], self._tables[table]
                if waiting and member.room:
                    members[member] = waiting
                if members:
                    self._tables[table] = members
        finally:
            self._running = False

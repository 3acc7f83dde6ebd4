"""Makes the store's blocking calls on one thread, and keeps track of whether they are failing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import TypeVar, cast

import structlog

from d6table_server.stores import Damaged, Store, StoreError

T = TypeVar("T")
log = structlog.get_logger()

FAILURE_SECONDS = 10
"""The least time between two log lines about failures, or about the same damage."""
PROBE_BYTES = 1 << 20
"""A trial write is this much larger than the one that failed, so that a disk with a few bytes free does not pass."""
QUERY_THREADS = 2


class _StoreProxy:
    """Lets another thread use the store: each method call is run on the store's thread and waited for."""

    def __init__(self, store: Store, thread: ThreadPoolExecutor) -> None:
        self._store, self._thread = store, thread

    def __getattr__(self, name: str) -> Callable[..., object]:
        return lambda *args: self._thread.submit(getattr(self._store, name), *args).result()


class StoreThread:
    def __init__(self, store: Store) -> None:
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "store")
        self._queries = ThreadPoolExecutor(QUERY_THREADS, "background_queries")
        self._proxy = cast(Store, _StoreProxy(store, self._thread))
        self._store = store
        self._logged_at: dict[str | None, float] = {}
        self._failed_bytes: int | None = None
        """The size of the largest write that has failed since one last succeeded. None while all is well."""

    async def try_call(self, method: Callable[..., T], *args: object) -> T | None:
        """Call one of the store's methods. Any failure is logged and gives None, since the caller serves all tables."""
        try:
            return await self._loop.run_in_executor(self._thread, method, *args)
        except Exception as error:
            self.note_failure(error)
            return None

    def background_query(self, work: Callable[[Store], T]) -> asyncio.Future[T]:
        """Run long work that reads the store and touches no open table. Commits wait only for its store calls."""
        return self._loop.run_in_executor(self._queries, work, self._proxy)

    def note_failure(self, error: Exception, written: int = 0) -> None:
        """Logs sparingly, so that an outage does not flood the log. A damaged table does not make the node unwell."""
        damage = str(error) if isinstance(error, Damaged) and error.table else None
        if not damage:
            self._failed_bytes = max(self._failed_bytes or 0, written)
        if monotonic() > self._logged_at.get(damage, -inf) + FAILURE_SECONDS:
            self._logged_at[damage] = monotonic()
            event = "the store is damaged" if isinstance(error, Damaged) else "the store failed"
            log.error(event, error=str(error), exc_info=not isinstance(error, StoreError) and error)

    def note_write(self) -> None:
        self._failed_bytes = None

    def is_failing(self) -> bool:
        """True from any failure until a write succeeds."""
        return self._failed_bytes is not None

    async def probe(self) -> None:
        """While failing, try a write. A load balancer sends such a node no commands, so it would never recover."""
        if self._failed_bytes is not None:
            await self.try_call(self._probe, self._failed_bytes + PROBE_BYTES)

    def _probe(self, size: int) -> None:
        self._store.probe(size)
        self._loop.call_soon_threadsafe(self.note_write)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._queries.shutdown(cancel_futures=True)

"""Makes the store's blocking calls on one thread, and keeps track of whether they are failing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import TypeVar, cast

import structlog

from d6table_server.stores import Store, StoreError

T = TypeVar("T")
log = structlog.get_logger()

FAILURE_SECONDS = 10
"""How long a failure counts as recent, and the least time between two log lines about failures."""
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
        self._failed_at = self._logged_at = -inf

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

    def note_failure(self, error: Exception) -> None:
        """Logs at most one line in `FAILURE_SECONDS`, so that an outage does not flood the log."""
        self._failed_at = monotonic()
        if self._failed_at > self._logged_at + FAILURE_SECONDS:
            self._logged_at = self._failed_at
            log.error("the store failed", error=str(error), exc_info=not isinstance(error, StoreError) and error)

    def note_success(self) -> None:
        self._failed_at = -inf

    def is_failing(self) -> bool:
        return monotonic() < self._failed_at + FAILURE_SECONDS

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._queries.shutdown(cancel_futures=True)

"""The store as the event loop uses it: on threads, and with its failures noted."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import TypeVar, cast

import structlog

from d6table_server.runtime.ticker import Ticker
from d6table_server.stores import Store, StoreError

T = TypeVar("T")
log = structlog.get_logger()

TROUBLE_SECONDS = 10


class _Borrowed:
    """The store, for use from another thread. Commits then wait only for its calls, and not for the work between."""

    def __init__(self, store: Store, thread: ThreadPoolExecutor) -> None:
        self._store, self._thread = store, thread

    def __getattr__(self, name: str) -> Callable[..., object]:
        return lambda *args: self._thread.submit(getattr(self._store, name), *args).result()


class Keeper:
    def __init__(self, store: Store, ticker: Ticker) -> None:
        self.store = store
        self._ticker = ticker
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "store")
        self._errands = ThreadPoolExecutor(2, "background_queries")
        self._borrowed = cast(Store, _Borrowed(store, self._thread))
        self._failed_at = self._complained_at = -inf

    async def attempt(self, call: Callable[..., T], *args: object) -> T | None:
        """One of the store's methods. None if it fails in any way, since the caller serves every table."""
        try:
            return await self._loop.run_in_executor(self._thread, call, *args)
        except Exception as error:
            self.complain(error)
            return None

    def background_query(self, work: Callable[[Store], T]) -> asyncio.Future[T]:
        """For work that may be long, and touches no open table."""
        return self._loop.run_in_executor(self._errands, self._ticker.during, work, self._borrowed)

    def complain(self, error: Exception) -> None:
        """An outage is a line now and then, not one for every command."""
        self._failed_at = monotonic()
        if self._failed_at > self._complained_at + TROUBLE_SECONDS:
            self._complained_at = self._failed_at
            log.error("the store failed", error=str(error), exc_info=not isinstance(error, StoreError) and error)

    def note_success(self) -> None:
        self._failed_at = -inf

    def is_troubled(self) -> bool:
        return monotonic() < self._failed_at + TROUBLE_SECONDS

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._errands.shutdown(cancel_futures=True)

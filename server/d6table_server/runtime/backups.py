"""Takes the store's backups on a thread of their own, so that play does not wait for them."""

import threading
from time import monotonic

import structlog

from d6table_server.stores import Store, StoreError

log = structlog.get_logger()

REST_RATIO = 10
"""After a copy, the next waits this many times as long as it took. Requests meanwhile share that one copy."""


class Backups(threading.Thread):
    def __init__(self, store: Store) -> None:
        super().__init__(name="backups", daemon=True)
        self._store = store
        self._changed = threading.Condition()
        self._wanted = self._closing = False
        self.start()

    def request(self) -> None:
        with self._changed:
            self._wanted = True
            self._changed.notify()

    def close(self) -> None:
        """Waits for a copy that has been asked for, since a GM often ends the session and then stops the server."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self.join()

    def run(self) -> None:
        rest = 0.0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closing, rest)
                self._changed.wait_for(lambda: self._closing or self._wanted)
                if not self._wanted:
                    return
                self._wanted = False
            started = monotonic()
            self._take()
            rest = REST_RATIO * (monotonic() - started)

    def _take(self) -> None:
        try:
            if path := self._store.back_up():
                log.info("backed up", file=path)
        except Exception as error:
            log.error("the backup failed", error=str(error), exc_info=not isinstance(error, StoreError) and error)

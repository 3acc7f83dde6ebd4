"""The threads that tables think on, so that a long thought holds up only its own table.

Nobody can tell beforehand which request will be long, and a call cannot be moved to another thread once begun. So every
job starts on a thread, and the event loop stands still for it, which spares the two from fighting over the interpreter.
If one job outlasts its patience, the loop leaves that thread to it and gives the remaining jobs to another.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from d6table_server.runtime.ticker import Ticker

T = TypeVar("T")
R = TypeVar("R")

PATIENCE_SECONDS = 0.001
MOST_THREADS = 8
"""Each one that is busy slows the loop a little. The last is always waited for."""

Job = tuple[Callable[[Any], Any], Any, Callable[[Any, Any], None]]


class Crew:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.jobs: deque[Job] = deque()
        self.results: deque[tuple[Job, object]] = deque()
        self.ticker = Ticker()
        self._hands: list[_Hand] = []
        self.idle: list[_Hand] = []

    def add(self, work: Callable[[T], R], subject: T, then: Callable[[T, R | Exception], None]) -> None:
        """`work(subject)` is to be run on a thread, and then `then` on the loop, with what it returned or raised."""
        self.jobs.append((work, subject, then))

    def work(self) -> None:
        """Do the jobs in hand. Those that prove long are reported later."""
        while self.jobs:
            if not self.idle:
                self._hands.append(_Hand(self))
                self.idle.append(self._hands[-1])
            hand = self.idle.pop()
            if hand.finishes(None if len(self._hands) == MOST_THREADS and not self.idle else PATIENCE_SECONDS):
                self.idle.append(hand)
        self.report()

    def report(self) -> None:
        while self.results:
            (_, subject, then), result = self.results.popleft()
            then(subject, result)

    def close(self) -> None:
        self.jobs.clear()
        self.ticker.close()
        for hand in self._hands:
            hand.orders.put(None)


class _Hand(Thread):
    def __init__(self, crew: Crew) -> None:
        super().__init__(name="tables", daemon=True)
        self.crew = crew
        self.orders: SimpleQueue[list[bool] | None] = SimpleQueue()
        self.finished: SimpleQueue[None] = SimpleQueue()
        self.at_work = False
        self.start()

    def finishes(self, patience: float | None) -> bool:
        """Wait while it gets through the jobs. False if it was left on a long one, and will come back by itself."""
        results, watched = self.crew.results, [True]
        count = len(results)
        self.orders.put(watched)
        while True:
            try:
                self.finished.get(timeout=patience)
            except Empty:
                if self.at_work and count == len(results):
                    self.crew.ticker.begin()
                    if _claim(watched):
                        return False
                    self.crew.ticker.end()
                count = len(results)
            else:
                return True

    def run(self) -> None:
        crew = self.crew
        while (watched := self.orders.get()) is not None:
            self.at_work = True
            while watched:
                try:
                    job = crew.jobs.popleft()
                except IndexError:
                    break
                try:
                    crew.results.append((job, job[0](job[1])))
                except Exception as error:
                    crew.results.append((job, error))
                del job
            self.at_work = False
            if _claim(watched):
                self.finished.put(None)
            elif not crew.loop.is_closed():
                crew.ticker.end()
                crew.idle.append(self)
                crew.loop.call_soon_threadsafe(crew.report)


def _claim(token: list[bool]) -> bool:
    """The loop may give up just as the thread finishes. Whichever takes the token was first."""
    try:
        return token.pop()
    except IndexError:
        return False

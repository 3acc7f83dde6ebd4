"""Interrupts long work, so that the operating system gets to run something else.

A thread that computes makes no system calls. Linux may queue a newly woken thread behind it until the next timer tick,
4 ms later, and a commit is several such wakings. Taking the interpreter from it for an instant puts it to sleep, which
lets the queue move.
"""

from collections.abc import Callable
from threading import Event, Thread
from time import sleep
from typing import TypeVar

T = TypeVar("T")

TICK_SECONDS = 0.0002


class Ticker(Thread):
    def __init__(self) -> None:
        super().__init__(name="ticker", daemon=True)
        self._reasons: list[None] = []
        self._called = Event()
        self._closed = False
        self.start()

    def begin(self) -> None:
        """It ticks until each `begin` has had its `end`. They may come from any thread."""
        self._reasons.append(None)
        self._called.set()

    def end(self) -> None:
        self._reasons.pop()

    def during(self, call: Callable[..., T], *args: object) -> T:
        self.begin()
        try:
            return call(*args)
        finally:
            self.end()

    def close(self) -> None:
        self._closed = True
        self._called.set()

    def run(self) -> None:
        while not self._closed:
            self._called.wait()
            self._called.clear()
            while self._reasons and not self._closed:
                sleep(TICK_SECONDS)

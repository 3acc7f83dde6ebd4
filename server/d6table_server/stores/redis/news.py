"""Listens for other nodes' writes. It only shortens the delay, since a node also checks its tables on a timer."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from redis import Redis, RedisError

POLL_SECONDS, RETRY_SECONDS = 0.05, 0.5


class Listener(threading.Thread):
    """Holds the subscriptions to one Redis process. Only this thread touches the connection."""

    def __init__(self, redis: Redis, on_message: Callable[[str, bytes], None]) -> None:
        super().__init__(name="news", daemon=True)
        self.redis = redis
        self.on_message = on_message
        self.wanted: Mapping[bytes, str] = {}
        """Tables by channel."""
        self.stopped = threading.Event()
        self.start()

    def run(self) -> None:
        while not self.stopped.is_set():
            make_pubsub: Any = self.redis.pubsub
            try:
                with make_pubsub() as pubsub:
                    self._listen(pubsub)
            except (RedisError, OSError, ValueError):
                self.stopped.wait(RETRY_SECONDS)

    def _listen(self, pubsub: Any) -> None:
        subscribed: Mapping[bytes, str] = {}
        while not self.stopped.is_set():
            if (wanted := self.wanted) is not subscribed:
                # One at a time, since a cluster takes several channels only if they share a slot.
                for channel in wanted.keys() - subscribed.keys():
                    pubsub.ssubscribe(channel)
                for channel in subscribed.keys() - wanted.keys():
                    pubsub.sunsubscribe(channel)
                subscribed = wanted
            # The reply to a subscription counts as news, as anything may have happened before it.
            if (message := pubsub.get_message(timeout=POLL_SECONDS)) and (table := subscribed.get(message["channel"])):
                self.on_message(table, message["data"] if message["type"] == "smessage" else b"")

"""Rate limits."""

from collections.abc import Hashable
from time import monotonic

TIDY_SECONDS = 60


class Throttle:
    """Allows each key `a_second` events a second, in bursts of up to `burst`. A rate of 0 means no limit.

    Each event moves the key's entry in `booked` later by `share` seconds. A key over `horizon` ahead is refused.
    """

    __slots__ = ("booked", "horizon", "share", "tidy_at")

    def __init__(self, a_second: float, burst: int) -> None:
        self.share = 1 / a_second if a_second else 0.0
        self.horizon = self.share * (burst - 0.999)
        self.tidy_at = 0.0
        self.booked: dict[Hashable, float] = {}

    def is_spent(self, key: Hashable) -> bool:
        return self.booked.get(key, 0) > monotonic() + self.horizon

    def allows(self, key: Hashable) -> bool:
        if self.share and not self.is_spent(key):
            now = monotonic()
            if now > self.tidy_at:
                self.booked = {each: until for each, until in self.booked.items() if until > now}
                self.tidy_at = now + TIDY_SECONDS
            self.booked[key] = max(self.booked.get(key, 0), now) + self.share
            return True
        return not self.share

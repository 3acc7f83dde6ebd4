"""Rate limits."""

from collections.abc import Hashable
from time import monotonic

TIDY_SECONDS = 60


class Throttle:
    """Each event books its share of time ahead, and a key may be booked a whole burst ahead. Rate 0 is no limit."""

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

"""A key names its table and seat, and proves it with an HMAC. So none is stored, and any can be printed again."""

import hmac
from base64 import urlsafe_b64encode
from typing import NamedTuple

from d6table_rules.records import Seat
from d6table_rules.refusal import Forbidden
from d6table_rules.state import Records

WRONG_KEY = "That link does not open any table here. It may be mistyped or revoked: ask the GM for a new one."


def table_in(key: str) -> str:
    return key.partition(".")[0]


class Keys(NamedTuple):
    table: str
    secret: bytes

    def of(self, seat: Seat) -> str:
        proof = hmac.digest(self.secret, f"{seat.id}.{seat.generation}".encode(), "sha256")[:18]
        return f"{self.table}.{seat.id}.{urlsafe_b64encode(proof).decode()}"

    def seat_for(self, key: str, records: Records) -> Seat:
        seat = records.get(Seat, key.partition(".")[2].partition(".")[0])
        if not seat or not hmac.compare_digest(key.encode(), self.of(seat).encode()):
            raise Forbidden(WRONG_KEY)
        return seat

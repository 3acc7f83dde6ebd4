"""A key names its table and seat, and proves it with an HMAC. So none is stored, and any can be printed again."""

import hmac
import re
from base64 import urlsafe_b64encode
from typing import NamedTuple

from d6table_rules.engine.state import Records
from d6table_rules.model.records import Seat
from d6table_rules.values.refusal import Forbidden

WRONG_KEY = "That link does not open any table here. It may be mistyped or revoked: ask the GM for a new one."
REVOKED = "The GM has revoked this link. Ask for a new one."
GRANTED = "granted"
KEY = re.compile(r"([0-9a-f]{10})\.([a-z0-9]+)(\.[\w-]+)?", re.ASCII)


def parts_of(key: str) -> tuple[str, str]:
    """The table and the seat that a key says it is for."""
    if found := KEY.fullmatch(key):
        return found[1], found[2]
    raise Forbidden(WRONG_KEY)


class Keys(NamedTuple):
    table: str
    secret: bytes

    def of(self, seat: Seat) -> str:
        proof = hmac.digest(self.secret, f"{seat.id}.{seat.generation}".encode(), "sha256")[:18]
        return f"{self.table}.{seat.id}.{urlsafe_b64encode(proof).decode()}"

    def opens(self, key: str, records: Records) -> Seat | None:
        seat = records.get(Seat, parts_of(key)[1])
        return seat if seat and hmac.compare_digest(key, self.of(seat)) else None

"""A seat looking at the table, and the one question a view may ask about it."""

from d6table_rules.engine.state import Records
from d6table_rules.model.records import GM, Thing


class Viewer:
    """It notes what it was asked, so that seats which would answer alike can share one view."""

    __slots__ = ("asked", "seat")

    def __init__(self, seat: str | None) -> None:
        self.seat = seat
        self.asked: dict[tuple[str, ...], bool] = {}

    def among(self, seats: tuple[str, ...]) -> bool:
        """The GM always is."""
        self.asked[seats] = answer = self.seat == GM or self.seat in seats
        return answer

    def owns(self, thing: Thing, records: Records) -> bool:
        return self.among(records.owners(thing))

    def knows_of(self, thing: Thing | None, records: Records) -> bool:
        return thing is not None and (not thing.hidden or self.owns(thing, records))

    def name_of(self, thing: Thing, records: Records) -> str:
        return thing.mask if thing.mask and not self.owns(thing, records) else thing.name

    def speaks_for(self, seat: str) -> bool:
        return all((seat == GM or seat in seats) == answer for seats, answer in self.asked.items())

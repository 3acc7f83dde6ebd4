"""A player on a new device asks for their old seat, and the GM lets them in."""

from d6table_protocol.messages import Door
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import rule
from d6table_rules.model.records import Seat
from d6table_rules.values.copies import all_but
from d6table_rules.values.refusal import Invalid, NotFound
from d6table_server.fair_dice.dice_streams import Digest
from d6table_server.table.commands.seats import WithSeat, digest_of, find_seat
from d6table_server.table.context import TableContext

MOST_KNOCKS = 3
"""For one seat. A further one pushes out the oldest."""


def knock(game: Game, name: str, claim: str | None) -> Seat | Door:
    """Ask for the seat with this name, or with no name only look. Returns the seat once it is theirs."""
    seats = {each.name: each for each in game.all(Seat) if each.role == "player" and not each.user}
    digest = claim and digest_of(claim)
    if theirs := next((each for each in seats.values() if digest and each.claim == digest), None):
        return theirs
    if name:
        if not digest:
            raise Invalid("Asking for a seat takes a claim.")
        if name not in seats:
            raise NotFound("Nobody of that name has a seat at this table.")
        for seat in seats.values():
            seat.knocks = all_but(seat.knocks, digest)
        seats[name].knocks = (*seats[name].knocks, digest)[-MOST_KNOCKS:]
    return Door(list(seats), next((each.name for each in seats.values() if digest in each.knocks), None))


class Admit(WithSeat, kw_only=True):
    knock: Digest
    """One of the seat's `knocks`."""
    allow: bool = True


@rule("seat.admit", "gm", undo="passes")
def admit(game: TableContext, args: Admit) -> None:
    """Give a seat to someone who has asked for it from a new device, or turn them away. Its other devices stay."""
    seat = find_seat(game, args.seat)
    if args.knock not in seat.knocks:
        raise NotFound("They are no longer asking for that seat.")
    seat.knocks = all_but(seat.knocks, args.knock)
    if args.allow:
        seat.claim = args.knock
        game.log("seat", None, f"lets {seat.name} in on another device")

"""Taking a seat with the players' link, and the GM's say over seats and links."""

from hashlib import sha256

from d6table_rules.limits import MAX_SEATS
from d6table_rules.records import GM, INVITE, SPECTATOR, Character, Cover, Landmate, Seat
from d6table_rules.refusal import Forbidden, Invalid, NotFound
from d6table_rules.rule import Args, Result, query, rule
from d6table_rules.values import Ref
from d6table_server.sitting import Sitting


def take_seat(game: Sitting, name: str | None, claim: str | None) -> Seat:
    """A claim that was made before gets the same seat back, so a lost welcome leaves no ghost."""
    digest = sha256(claim.encode()).hexdigest() if claim else None
    players = [seat for seat in game.all(Seat) if seat.role == "player"]
    if seat := next((seat for seat in players if digest and seat.claim == digest), None):
        return seat
    if not (name := " ".join((name or "").split())):
        raise Invalid("The players' link needs a name to go with it.")
    if len(players) >= MAX_SEATS:
        raise Forbidden(f"This table is full: it has {MAX_SEATS} seats. The GM can remove one.")
    game.seat = game.put(Seat(id=game.chance.new_id(), name=name, role="player", claim=digest))
    game.log("seat", None, "joins the table")
    return game.seat


class WithSeat(Args, kw_only=True):
    seat: Ref
    """A player's, or `invite`, `spectator` or `gm`."""


def _seat(game: Sitting, id: str) -> Seat:
    if seat := game.get(Seat, id):
        return seat
    raise NotFound(f"There is no seat {id!r} at this table.")


@rule("seat.revoke", "gm", undo="passes")
def revoke(game: Sitting, args: WithSeat) -> None:
    """Make a seat's link useless and close its connections. The `links` query has the new one."""
    seat = _seat(game, args.seat)
    game.update(seat, generation=seat.generation + 1, claim=None)
    game.log("seat", None, f"revokes the link for {seat.name}", audience=())


@rule("seat.remove", "gm", undo="passes")
def remove(game: Sitting, args: WithSeat) -> None:
    """Remove a player. Their characters stay, free for someone else to take."""
    seat = _seat(game, args.seat)
    if seat.id in (GM, INVITE, SPECTATOR):
        raise Invalid("Only a player's seat can be removed. Any link can be revoked.")
    for kind in (Character, Landmate, Cover):
        for thing in game.all(kind):
            if seat.id in thing.owners:
                game.update(thing, owners=tuple(each for each in thing.owners if each != seat.id))
    game.remove(seat)
    game.log("seat", None, f"removes {seat.name} from the table")


@query("links", "gm")
def links(game: Sitting, args: Args) -> Result:
    """The current `keys`, by seat. A link is the table's address, `#` and a key."""
    return {"keys": {seat.id: game.keys.of(seat) for seat in game.all(Seat)}}

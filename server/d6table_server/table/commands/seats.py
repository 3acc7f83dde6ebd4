"""Taking a seat with the players' link, and the GM's commands for seats and links."""

from hashlib import sha256
from typing import Annotated

from msgspec import Meta

from d6table_rules.engine.game import Game
from d6table_rules.engine.names import distinct, likeness, plain_name
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.engine.state import Records
from d6table_rules.model.records import GM, INVITE, SPECTATOR, Character, Cover, Landmate, Seat
from d6table_rules.values.bounded import Name, Ref, Value
from d6table_rules.values.limits import MAX_SEATS
from d6table_rules.values.refusal import Forbidden, Invalid, NotFound
from d6table_server.fair_dice.dice_streams import Digest
from d6table_server.table.context import TableContext

STANDING_LINKS = {
    GM: ("the GM's link", "This screen moves to the new one: bookmark it. Any other screen of the GM's is shut out"),
    INVITE: ("the players' link", "Seated players stay, and a new player needs the new one"),
    SPECTATOR: ("the spectators' link", "Every spectator and overlay is shut out until they have the new one"),
}
"""The links that are no one player's: what each is called, and what revoking it costs."""


def take_seat(game: Game, name: str | None, claim: str | None) -> Seat:
    """A claim that was made before gets the same seat back, so a lost welcome leaves no unused seat behind."""
    digest = digest_of(claim) if claim else None
    if seat := next((seat for seat in game.all(Seat) if digest and seat.claim == digest and not seat.user), None):
        return seat
    if not name or name.isspace():
        raise Invalid("The players' link needs a name to go with it.")
    game.act_as(_new_seat(game, name, digest))
    game.log("seat", None, "joins the table")
    return game.seat


def digest_of(claim: str) -> str:
    return sha256(claim.encode()).hexdigest()


def _new_seat(game: Game, name: str, claim: str | None, *, granted: bool = False) -> Seat:
    """Granted seats are counted apart, so that whoever has the players' link cannot use them up."""
    if sum(seat.role == "player" and bool(seat.user) == granted for seat in game.all(Seat)) >= MAX_SEATS:
        raise Forbidden(f"This table is full: it has {MAX_SEATS} seats. The GM can remove one.")
    return game.put(Seat(id=game.chance.new_id(), name=_distinct(game, name), role="player", claim=claim))


def _distinct(game: Game, name: str, besides: str | None = None) -> str:
    """The log names a seat, so nobody may pass for the GM or for another player."""
    return distinct(plain_name(name), {likeness(seat.name) for seat in game.all(Seat) if seat.id != besides})


def granted_seat(records: Records, claim: str | None) -> Seat:
    """The claim starts with its user, so one who overhears a digest and offers it as their own gains nothing."""
    for seat in records.all(Seat):
        if claim and seat.user and claim.startswith(f"{seat.user}:") and seat.claim == digest_of(claim):
            return seat
    raise Forbidden("The GM has granted no seat for that claim.")


class Grant(Args, kw_only=True):
    user: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}$(?!\n)")]
    """What the other program knows them by."""
    name: Name
    digest: Digest
    """The SHA-256 of a claim that their browser keeps: the user, a colon and something random."""


class SeatGranted(Value):
    seat: str


@rule("seat.grant", "gm", undo="passes")
def grant(game: TableContext, args: Grant) -> SeatGranted:
    """Seat a user of another program, such as Foundry, with no key passing through it. A user keeps their seat."""
    seat = next((seat for seat in game.all(Seat) if seat.user == args.user), None)
    if not seat:
        seat = _new_seat(game, args.name, None, granted=True)
        game.log("seat", None, f"seats {seat.name} at the table")
    seat.name, seat.user, seat.claim = _distinct(game, args.name, seat.id), args.user, args.digest
    return SeatGranted(seat.id)


class Lease(Args, kw_only=True):
    holder: Name
    """Something random that stands for one browser tab."""
    seconds: Annotated[int, Meta(ge=0, le=60)]
    """0 gives it up."""


@query("lease", "gm")
def lease(game: TableContext, args: Lease) -> None:
    """Take or keep the table's one lease, and learn whether it is `held`. It picks the tab that writes to Foundry."""
    table = game.table.listing.id
    game.background_query = lambda store: {"held": store.lease(table, args.holder, args.seconds)}


class WithSeat(Args, kw_only=True):
    seat: Ref
    """A player's, or that of the players' link (invite), the spectators (spectator) or the GM (gm)."""


def find_seat(game: TableContext, id: str) -> Seat:
    if seat := game.get(Seat, id):
        return seat
    raise NotFound("There is no such seat at this table. It may have been removed already.")


def _replace_link(game: TableContext, seat: Seat) -> None:
    link, loss = STANDING_LINKS.get(
        seat.id, (f"{seat.name}'s link", "They are shut out until you send them the new one")
    )
    game.warn(f"This revokes {link} for good. {loss}.")
    seat.generation += 1
    seat.claim, seat.knocks = None, ()
    game.log("seat", None, f"revokes {link}", audience=())


@rule("seat.revoke", "gm", undo="passes")
def revoke(game: TableContext, args: WithSeat) -> None:
    """Replace a link with a new one, which Links then shows. Whoever is using the old one is shut out."""
    _replace_link(game, find_seat(game, args.seat))


class RemoveSeat(WithSeat, kw_only=True):
    replace_players_link: bool = False
    """Without this, they can join again under any name."""


@rule("seat.remove", "gm", undo="passes")
def remove(game: TableContext, args: RemoveSeat) -> None:
    """Remove a player. Their characters stay, free for someone else to take."""
    seat = find_seat(game, args.seat)
    if seat.id in STANDING_LINKS:
        raise Invalid("Only a player's seat can be removed. Any link can be revoked.")
    theirs = [thing for kind in (Character, Landmate, Cover) for thing in game.all(kind) if seat.id in thing.owners]
    losing = f", and with it {', '.join(thing.name for thing in theirs)}" if theirs else ""
    game.warn(f"{seat.name} loses their seat{losing}. Undo does not bring it back.")
    for thing in theirs:
        thing.owners = tuple(each for each in thing.owners if each != seat.id)
    game.remove(seat)
    game.log("seat", None, f"removes {seat.name} from the table")
    if args.replace_players_link:
        _replace_link(game, find_seat(game, INVITE))
    else:
        game.warn("The players' link stays as it is, so if they have it they can join again.")


class SeatKeys(Value):
    keys: dict[str, str]


@query("links", "gm")
def links(game: TableContext, args: Args) -> SeatKeys:
    """The current `keys`, by seat. A link is the table's address, `#` and a key."""
    return SeatKeys({seat.id: game.table.keys.of(seat) for seat in game.all(Seat)})

"""Sealing the dice when a game session starts, mixing in the seats' entropy, and revealing the seeds when it ends."""

from hashlib import sha256
from typing import Annotated

from msgspec import Meta

from d6table_protocol.messages import Map, Seq
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.sessions import SESSION_ENDS, SESSION_STARTS
from d6table_rules.model.records import GM, SPECTATOR, Character, Seat
from d6table_rules.values.refusal import AgainstRules
from d6table_server.fair_dice.closing import BLANK
from d6table_server.fair_dice.dice_streams import VERSION, Digest, Seal, mixed, seeds
from d6table_server.fair_dice.luck import luck
from d6table_server.table.commands.chat import read_back
from d6table_server.table.context import TableContext
from d6table_server.table.history import Change, decoded


def reveal(game: TableContext) -> None:
    if not (seal := game.get(Seal, "dice")):
        return
    game.remove(seal)
    public, secret = seeds(game.table.listing.secret, seal.nonce, seal.version)
    if sha256(public).hexdigest() == seal.hash:
        game.seal_news = {"seed": public.hex(), "secret_seed": secret.hex()}
    else:
        # An import has a secret of its own, so the seed stayed with the table it was exported from.
        game.seal_news = {"lost": True}


def _seal_afresh(game: TableContext) -> None:
    reveal(game)
    listing, nonce, session = game.table.listing, game.table.chance.random_bytes(32).hex(), game.clock.session
    public, secret = (sha256(seed).hexdigest() for seed in seeds(listing.secret, nonce))
    news: Map = {"session": session, "hash": public, "secret_hash": secret, "version": VERSION}
    game.put(Seal(nonce=nonce, epoch=listing.epoch, mix=public, **news))
    game.seal_news = (game.seal_news or {}) | news


def _close(game: TableContext) -> None:
    """Leave room for the closing hash, which is known only once the update is encoded."""
    if game.table.chain and game.seal_news:
        game.seal_news["closing"] = BLANK


def seal_again(game: TableContext) -> None:
    """For a table that may have been restored to an earlier state, whose next faces or seed may be known already."""
    _seal_afresh(game)
    game.announce(
        "dice",
        "The dice get a new seed, because the table was imported, upgraded or renamed, "
        "or its store restarted or restored",
    )


@SESSION_STARTS.add
def _seal(game: Game) -> None:
    if isinstance(game, TableContext):
        _seal_afresh(game)
        _close(game)


@SESSION_ENDS.add
def _reveal(game: Game) -> None:
    if isinstance(game, TableContext):
        reveal(game)
        _close(game)


class Contribution(Args, kw_only=True):
    hash: Digest
    """The state's `dice.hash`, which shows that the entropy came after it."""
    entropy: Annotated[str, Meta(pattern=r"^[0-9a-f]{16,64}$(?!\n)")]
    """Random hex digits. Everyone sees them."""


@rule("dice.contribute", "player", undo="passes")
def contribute(game: TableContext, args: Contribution) -> None:
    """Mix entropy into the sealed dice, once for each seat and hash. The browser and Foundry do it by themselves."""
    seal = game.get(Seal, "dice")
    if not seal or seal.hash != args.hash:
        raise AgainstRules("The dice are not sealed with that hash. They are sealed when a game session starts.")
    if game.seat.id in seal.contributors:
        raise AgainstRules("This seat has contributed to these dice already.")
    seated = tuple(seat for seat in seal.contributors if game.get(Seat, seat))
    seal.mix, seal.mixed_at = mixed(seal.mix, args.entropy), game.table.chance.public.drawn
    seal.contributors = (*seated, game.seat.id)
    game.seal_news = {"entropy": args.entropy, "by": game.seat.name}


class Before(Args, kw_only=True):
    before: Seq
    frames: bool = False
    """In place of `public`, give `frames`: each of those updates whole, as the bytes that the closing hash covers."""


@query("dice.record", "anyone")
def record(game: TableContext, args: Before) -> None:
    """As `history`, for checking the dice: the `public` updates with no patches, the GM's as `secret`, and `luck`."""
    names = {seat.id: seat.name for seat in game.all(Seat)}
    players = {
        each.id: names.get((*each.owners, GM)[0], names[GM]) for each in game.all(Character) if not is_secret(each)
    }
    is_gm = game.is_gm

    def seen_by(seat: str, changes: list[Change]) -> list[Map]:
        updates = (decoded(change.update_for(seat)) for change in changes)
        return [{key: value for key, value in each.items() if key != "patch"} for each in updates if each]

    def page(changes: list[Change]) -> Map:
        public = seen_by(SPECTATOR, changes)
        rows = [row for update in public for entry in update["log"] if (row := luck(entry, players))]
        sent = {"frames": [each.public for each in changes if each.public]} if args.frames else {"public": public}
        return sent | {"secret": seen_by(GM, changes) if is_gm else [], "luck": rows}

    read_back(game, args.before, page)

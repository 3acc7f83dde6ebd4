"""Portraits, which stand in for an emblem on a sheet and a token."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, OwnThing, rule
from d6table_rules.model.records import Thing
from d6table_rules.values.bounded import Address


class SetPortrait(Args, kw_only=True):
    thing: OwnThing
    picture: Address | None = None
    """One that was uploaded to this table. Leave it out to go back to the emblem."""


@rule("portrait.set", "owner", timeless=True)
def set_portrait(game: Game, args: SetPortrait) -> None:
    """Give a character, a landmate or cover a portrait. A mask hides it, as does concealing a landmate."""
    thing = game.find(Thing, args.thing)
    if thing.portrait != args.picture:
        thing.portrait = args.picture
        game.log_privately("sheet", thing, "has a new portrait" if args.picture else "no longer has a portrait")

"""Keeping pages of the journal with a scene, and pinning them to its map."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import rule
from d6table_rules.gm.journal import WithPage, find_page
from d6table_rules.maps.drawing import CLEARED, SCALED
from d6table_rules.maps.positions import check_inside, the_map
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.map import Point


class PinPage(WithPage, kw_only=True):
    at: Point | None = None
    """Left out, the page is kept with the scene but is not on its map."""


@rule("journal.pin", "gm", timeless=True)
def pin(game: Game, args: PinPage) -> None:
    """Keep a page with the scene, or with an `encounter`. Its readers see its pin once they have seen the place."""
    page = find_page(game, args.page)
    if args.at:
        check_inside(the_map(game), args.at)
    for each in game.all(Pin):
        if not game.get(JournalPage, each.id):
            game.remove(each)
    game.put(Pin(id=page.id, at=args.at))
    verb = f"pins “{page.title}” to the map" if args.at else f"keeps “{page.title}” with the scene"
    game.log("journal", None, verb, audience=())


@rule("journal.unpin", "gm", timeless=True)
def unpin(game: Game, args: WithPage) -> None:
    """Take a page off the map and out of the scene. It stays in the journal."""
    page = find_page(game, args.page)
    if pinned := game.get(Pin, page.id):
        game.remove(pinned)
        game.log("journal", None, f"takes “{page.title}” out of the scene", audience=())


@CLEARED.add
def _lift_pins(game: Game) -> None:
    for each in game.all(Pin):
        each.at = None


@SCALED.add
def _scale_pins(game: Game, factor: float) -> None:
    for each in game.all(Pin):
        each.at = each.at and (each.at[0] * factor, each.at[1] * factor)

"""What an update says of the sealed dice: the draws that the rules recorded, each tied to the entry that shows it."""

from msgspec.structs import replace

from d6table_protocol.messages import Map, Place, Update
from d6table_rules.dice.draws import Draw, Source
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import DICE_FACTS
from d6table_rules.engine.state import Records
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.log import Entry
from d6table_server.fair_dice.dice_streams import Seal

Read = list[tuple[Entry, Map]]
"""The entries that one viewer reads, each with what they read of it."""


def seal_view(records: Records) -> Map | None:
    """The state's `dice`, which is the same for everyone."""
    seal = records.get(Seal, "dice")
    return {"session": seal.session, "hash": seal.hash, "contributors": list(seal.contributors)} if seal else None


def match_faces_to_source(viewer: Viewer, entry: Entry, shown: Map, *, is_public: bool) -> None:
    """An entry that spectators read shows public faces, and never secret ones.

    Who is in sight can change between a roll and its entry, as when a blow fells the only one who saw the attacker.
    """
    for draw in entry.facts.get("draws", ()):
        if draw.source == "public" and draw.count and "faces" not in shown:
            shown["faces"], shown["typed"] = entry.facts["faces"], entry.facts["typed"]
        elif draw.source == "secret" and is_public and not viewer.is_gm():
            for name in DICE_FACTS:
                shown.pop(name, None)


def add_draws(
    update: Update, game: Game, read: Read, viewer: Viewer, start: tuple[int, int], *, has_news: bool
) -> None:
    """`start` is where the dice stood before the change. News of the seal always comes with their position."""
    public, secret = game.chance.public.drawn - start[0], game.chance.secret.drawn - start[1]
    if not game.draws and not has_news:
        return
    tied: dict[int, Draw] = {}
    rolls: list[list[Draw]] = []
    for index, (entry, shown) in enumerate(read):
        if "faces" in shown and (draws := [each for each in entry.facts["draws"] if each.count]):
            adjusted = shown["amount"] - sum([each.result for each in draws]) if "amount" in shown else 0
            for draw in draws:
                tied[id(draw)], adjusted = replace(draw, entry=index, adjusted=adjusted), 0
            if shown["faces"]:
                rolls.append(draws)
    if tied or public or has_news:
        update.draw = start[0], public, [_place(draws, "public") for draws in rolls]
        listed = (
            each for each in game.draws if each.source == "public" or (each.source == "typed" and id(each) in tied)
        )
        update.draws = [tied.get(id(each), each) for each in listed] or None
    if (secret or has_news) and viewer.is_gm():
        update.secret_draw = start[1], secret, [_place(draws, "secret") for draws in rolls]
        update.secret_draws = [tied.get(id(each), each) for each in game.draws if each.source == "secret"] or None


def _place(draws: list[Draw], source: Source) -> Place:
    first = draws[0]
    if first.position is None:
        return "typed"
    return first.position if first.source == source else "other"

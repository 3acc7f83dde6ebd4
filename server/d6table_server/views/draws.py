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
        if "faces" not in shown and draw.source == "public":
            shown["faces"], shown["typed"] = entry.facts["faces"], entry.facts["typed"]
        elif draw.source == "secret" and is_public and not viewer.is_gm():
            for name in DICE_FACTS:
                shown.pop(name, None)


def add_draws(
    update: Update, game: Game, read: Read, viewer: Viewer, start: tuple[int, int], *, has_news: bool
) -> None:
    """`start` is where the dice stood before the change. News of the seal always comes with their position."""
    if not game.draws and not has_news:
        return
    public, secret = game.chance.public.drawn - start[0], game.chance.secret.drawn - start[1]
    tied, firsts = _tied(read)
    if tied or public or has_news:
        update.draw = start[0], public, _places(firsts, "public")
        listed = []
        for draw in game.draws:
            if draw.source == "public" or (draw.source == "typed" and id(draw) in tied):
                listed.append(tied.get(id(draw), draw))
        update.draws = listed or None
    if (secret or has_news) and viewer.is_gm():
        update.secret_draw = start[1], secret, _places(firsts, "secret")
        update.secret_draws = [tied.get(id(each), each) for each in game.draws if each.source == "secret"] or None


def _tied(read: Read) -> tuple[dict[int, Draw], list[Draw]]:
    """Each draw that is shown, with its `entry`, by the identity of the rule's own. And the first draw of each roll."""
    tied, firsts = {}, []
    for index, (entry, shown) in enumerate(read):
        if "faces" in shown and (draws := entry.facts["draws"]):
            first, adjusted = draws[0], shown.get("amount", 0)
            for draw in draws:
                adjusted -= draw.result
                if draw is not first:
                    tied[id(draw)] = replace(draw, entry=index)
            tied[id(first)] = replace(first, entry=index, adjusted=adjusted if "amount" in shown else 0)
            if shown["faces"]:
                firsts.append(first)
    return tied, firsts


def _places(firsts: list[Draw], source: Source) -> list[Place]:
    return [
        "typed" if each.position is None else each.position if each.source == source else "other" for each in firsts
    ]

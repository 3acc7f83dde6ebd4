"""How far apart two things are, remembered from the last time anyone said."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, rule
from d6table_rules.model.records import Distance, Landmate, Thing
from d6table_rules.values.bounded import Metres, Ref
from d6table_rules.values.refusal import Forbidden, Invalid


def _spot(thing: Thing) -> str:
    """A landmate is wherever its pilot is."""
    return thing.pilot or thing.id if type(thing) is Landmate else thing.id


def _key(first: Thing, second: Thing) -> str:
    return " ".join(sorted((_spot(first), _spot(second))))


def between(game: Game, first: Thing, second: Thing, said: float | None = None) -> float | None:
    """The distance, which `said` replaces from now on."""
    known = game.get(Distance, _key(first, second))
    if said is not None and not (known and known.metres == said):
        known = game.put(Distance(id=_key(first, second), metres=said))
    return known.metres if known else None


def around(game: Game, centre: Thing) -> list[tuple[Thing, float]]:
    spots = {centre.id, _spot(centre)}
    others = (
        (set(each.id.split()) - spots, each.metres) for each in sorted(game.all(Distance), key=lambda each: each.id)
    )
    return [(thing, metres) for ids, metres in others if len(ids) == 1 and (thing := game.thing(ids.pop()))]


def share_place(game: Game, newcomer: Thing, there: Thing) -> None:
    """Give one thing another's distances, as when a pilot climbs in or out. None is kept between the two."""
    for distance in game.all(Distance):
        ids = set(distance.id.split())
        if ids == {newcomer.id, there.id}:
            game.remove(distance)
        elif there.id in ids:
            game.put(Distance(id=" ".join(sorted(ids - {there.id} | {newcomer.id})), metres=distance.metres))


def forget(game: Game, thing: Thing) -> None:
    for distance in game.all(Distance):
        if thing.id in distance.id.split():
            game.remove(distance)


class Measure(Args, kw_only=True):
    first: Ref
    second: Ref
    metres: Metres


def _require_either_owned(game: Game, args: Measure) -> None:
    first, second = game.find(Thing, args.first), game.find(Thing, args.second)
    if not game.commands(first) and not game.commands(second):
        raise Forbidden("A player may only give distances to or from their own character.")


@rule("distance.set", "owner", owns=_require_either_owned)
def measure(game: Game, args: Measure) -> None:
    """Say how far apart two things are. Attacks and blasts go by it until it is said again."""
    first, second = game.find(Thing, args.first), game.find(Thing, args.second)
    if _spot(first) == _spot(second):
        raise Invalid("A distance is between two different things.")
    between(game, first, second, args.metres)
    game.log("distance", first, f"is {args.metres:g} m from", second)

"""Questions about paths and distances on the map."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import query
from d6table_rules.maps.moving import Move, metres_left, planned, to_the_centimetre, walker
from d6table_rules.maps.positions import body
from d6table_rules.model.records import Thing
from d6table_rules.space.points import Path
from d6table_rules.values.bounded import Value


class PlannedMove(Value):
    path: Path
    metres: float
    """With 2 for each low wall crossed."""
    left: float | None = None
    """What would be left of this round's movement, in a fight. Below zero, it is too far."""
    refusal: str | None = None
    """Why `move` would refuse it."""


@query("move.path", "owner")
def move_path(game: Game, args: Move) -> PlannedMove:
    """The way that a `move` with the same arguments would take, going by what the sender knows of the map."""
    thing = body(game, game.find(Thing, args.thing))
    character = walker(game, args, thing)
    path, metres, refusal = planned(game, args, thing, character)
    return PlannedMove(path, round(metres, 2), to_the_centimetre(metres_left(character) - metres), refusal)

"""What the sheet says of a robot."""

from collections.abc import Iterator

from d6table_rules.campaign.common.entries import held_name
from d6table_rules.campaign.robots.machines import PERKS, ROBOTS, robot
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.sheet import BUILT_AS, DETAILS, Detail
from d6table_rules.model.records import Character


@ROBOTS.on(BUILT_AS)
def _built_as(game: Game, character: Character) -> Iterator[str]:
    if robot(game, character):
        yield "Robot"


@ROBOTS.on(DETAILS)
def _perks(game: Game, character: Character) -> Iterator[Detail]:
    if page := robot(game, character):
        yield from (Detail("Perks", held_name(PERKS, key, count)) for key, count in page.perks.items())

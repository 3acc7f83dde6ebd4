"""What the sheet says of a mutant."""

from collections.abc import Iterator

from d6table_rules.campaign.bridge.entries import held_name
from d6table_rules.campaign.mutants.powers import MUTANTS, MUTATIONS, powers
from d6table_rules.game import Game
from d6table_rules.lives.sheet import DETAILS, Detail
from d6table_rules.records import Character


@MUTANTS.on(DETAILS)
def _powers(game: Game, character: Character) -> Iterator[Detail]:
    return (Detail("Powers", held_name(MUTATIONS, key, count)) for key, count in powers(game, character).items())

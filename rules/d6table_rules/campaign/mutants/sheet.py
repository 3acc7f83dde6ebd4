"""What the sheet says of a mutant."""

from collections.abc import Iterator

from d6table_rules.campaign.common.entries import held_name
from d6table_rules.campaign.mutants.powers import MUTANTS, MUTATIONS, powers
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.sheet import DETAILS, Detail
from d6table_rules.model.records import Character


@MUTANTS.on(DETAILS)
def _powers(game: Game, character: Character) -> Iterator[Detail]:
    return (Detail("Powers", held_name(MUTATIONS, key, count)) for key, count in powers(game, character).items())

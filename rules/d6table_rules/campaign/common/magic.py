"""Magic and the Matrix are not automated. The server rolls the stated dice, and the GM says what comes of it."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import field

from d6table_rules.campaign.common.edges_and_essence import EdgesAndEssence
from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.campaign.common.target_numbers import TargetNumber, attempt_test, gms_tn, own_dice_of
from d6table_rules.characters.inventory import awake
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.panels import Block, form
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces, Ref, counted, offering, title
from d6table_rules.values.refusal import AgainstRules

GRADE = "grade"


def post(game: Game, character: Character, text: str) -> None:
    """Log a result for the GM to rule on."""
    game.log("ruling", character, f"{text}. The GM rules on it")


class RuledCheck(PendingCheck, kw_only=True):
    """A check whose successes are logged for the GM to rule on. A subclass needs only a `kind`."""

    used: str = field(name="about")
    """The name of the skill, power or trick."""
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        post(game, character, f"gets {counted(self.successes, 'success', 'es')} with {self.used}")


class MagicCheck(RuledCheck):
    kind = "magic"


def _skills_of(game: Game, character: Character) -> list[str]:
    return [id for id, dice in EdgesAndEssence.of(game, character).magic.items() if dice and id != GRADE]


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    theirs = filter(game.commands, game.all(Character))
    return {"magic": {id: title(id) for character in theirs for id in _skills_of(game, character)}}


class UseMagic(ForCharacter, kw_only=True):
    magic: Annotated[Ref, offering("magic")]
    """One of the character's magic skills."""
    tn: TargetNumber | None = None
    faces: Faces | None = None


@SHARED.rule("magic.use", "owner")
def use(game: Game, args: UseMagic) -> None:
    """Roll a magic skill at the GM's target number, 4 unless given, and post the result."""
    character = game.find(Character, args.character)
    if args.magic == GRADE or not (dice := EdgesAndEssence.of(game, character).magic.get(args.magic)):
        raise AgainstRules(f"{character.name} has no magic skill called {title(args.magic)}.")
    awake(game, character, "magic")
    pool = own_dice_of(game, character, title(args.magic), dice, "spell")
    attempt_test(game, character, pool, gms_tn(game, args.tn), MagicCheck(used=pool.name), args.faces)


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character and (skills := _skills_of(game, character)):
        asked = ("tn",) if game.is_gm else ()
        actions = (form(title(id), "magic.use", *asked, character=character.id, magic=id) for id in skills)
        yield Block("Magic", "The server rolls, and the GM rules.", actions=tuple(actions))

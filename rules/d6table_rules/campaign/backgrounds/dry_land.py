"""A marine biologist on a mission far from water."""

from d6table_rules.campaign.backgrounds.entries import BACKGROUNDS, has_current
from d6table_rules.campaign.common.missions import MISSION_ENDS, TEAM, Mission
from d6table_rules.campaign.common.shared import influence
from d6table_rules.campaign.common.target_numbers import attempt_test, skill_dice
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import lift
from d6table_rules.checks.open_rolls import accept
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.gm.sessions import EVERYONE
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules

DRY, SITS_OUT = "dry-mission", "sits-out"
JOINING_TN = 6


def may_roll_to_join(game: Game, character: Character) -> bool:
    has_rolled = DRY in character.conditions or SITS_OUT in character.conditions
    return has_current(game, character.id, "marine-biologist") and not has_rolled and character.wound_state != "dead"


class Join(ForCharacter, kw_only=True):
    faces: Faces | None = None


@BACKGROUNDS.rule("mission.dry", "owner")
def join_dry(game: Game, args: Join) -> None:
    """A marine biologist rolls Willpower at TN 6 to join a mission far from water. Either way it holds to its end."""
    character = game.find(Character, args.character)
    # An earlier roll to join may still be open to karma. Its result has to be applied first.
    accept(game, character)
    if not may_roll_to_join(game, character):
        raise AgainstRules(f"{character.name} is no living marine biologist, or has rolled for this mission.")
    willpower = skill_dice(game, character, "willpower")
    attempt_test(game, character, willpower, JOINING_TN, JoiningCheck(), args.faces)


class JoiningCheck(PendingCheck, kw_only=True):
    kind = "a-dry-mission"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect < 0:
            influence(game, BACKGROUNDS, character, SITS_OUT)
            game.log("mission", character, "sits this mission out")
        else:
            influence(game, BACKGROUNDS, character, DRY, Modifier(when=("social",), dice=-1))
            game.log("mission", character, "joins, in a poor mood")


@BACKGROUNDS.on(TEAM)
def _without_absentees(game: Game, team: list[Character]) -> list[Character]:
    return [each for each in team if SITS_OUT not in each.conditions]


@BACKGROUNDS.on(EVERYONE)
def _no_points_for_absentees(game: Game, awards: dict[str, int], each: int) -> dict[str, int]:
    return without(awards, *(character.id for character in game.all(Character) if SITS_OUT in character.conditions))


@BACKGROUNDS.on(MISSION_ENDS)
def _clear_conditions(game: Game, mission: Mission, team: list[Character]) -> None:
    for character in game.all(Character):
        lift(game, character, DRY, SITS_OUT)

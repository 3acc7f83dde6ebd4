"""Which of a sheet's buttons would be refused just now, found by trying their commands."""

from d6table_rules.characters.actions import act, most_actions, require_action_left
from d6table_rules.characters.inventory import awake, use_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.previews import refusal_of
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.records import Character, Landmate
from d6table_rules.values.bounded import Value
from d6table_rules.values.refusal import Refusal


class SheetButtons(Value, kw_only=True):
    refused: dict[str, str]
    """The reason, by op."""
    refused_for_weapons: dict[str, dict[str, str]]
    """The same for each weapon that is carried."""
    landmate: str | None = None
    """One that is there for them to board."""


def _refused(game: Game, ops: list[str], **args: str) -> dict[str, str]:
    return {op: reason for op in ops if (reason := refusal_of(game, op, args))}


def _start_attack(game: Game, character: Character) -> None:
    awake(game, character, "an attack")
    if tally := character.tally:
        require_action_left(character, tally, tally.declared or most_actions(game, character))


def _start_first_aid(game: Game, character: Character) -> None:
    with game.dry_run():
        use_up(game, character, "first-aid-kit")
        act(game, character, whole_round=True)


def _refused_whoever_the_target(game: Game, character: Character) -> dict[str, str]:
    """These two buttons open a form, and their commands cannot be tried until it is filled in."""
    refused = {}
    for op, start in (("attack", _start_attack), ("heal.first_aid", _start_first_aid)):
        try:
            start(game, character)
        except Refusal as refusal:
            refused[op] = str(refusal)
    return refused


def _free_landmate(game: Game) -> Landmate | None:
    for suit in game.peek_all(Landmate):
        theirs = game.commands(suit) or not (suit.owners or is_secret(suit))
        if theirs and not suit.pilot and suit.status == "operational":
            return suit
    return None


def buttons(game: Game, character: Character) -> SheetButtons:
    id, prone = character.id, "prone" in character.conditions
    ops = ["combat.aim", "character.release", *["combat.stand"] * prone, *["landmate.leave"] * bool(character.landmate)]
    refused = _refused(game, ops, character=id) | _refused_whoever_the_target(game, character)
    if not prone:
        refused |= _refused(game, ["condition.add"], character=id, condition="prone")
    if suit := None if character.landmate else _free_landmate(game):
        refused |= _refused(game, ["landmate.board"], character=id, landmate=suit.id)
    weapons = {
        key: _refused(game, ["weapon.reload", "weapon.drop" if held.drawn else "weapon.draw"], character=id, weapon=key)
        for key, held in character.weapons.items()
    }
    return SheetButtons(refused=refused, refused_for_weapons=weapons, landmate=suit.id if suit else None)

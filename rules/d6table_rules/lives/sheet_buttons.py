"""Which of a sheet's buttons would be refused just now, found by trying their commands."""

from collections.abc import Callable
from functools import partial
from typing import Any

from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import awake, use_up
from d6table_rules.game import Game
from d6table_rules.records import Character, Landmate
from d6table_rules.refusal import Refusal, Unconfirmed
from d6table_rules.rule import perform
from d6table_rules.values import Value


class SheetButtons(Value, kw_only=True):
    refused: dict[str, str]
    """The reason, by op."""
    refused_for_weapons: dict[str, dict[str, str]]
    """The same for each weapon that is carried."""
    landmate: str | None = None
    """One that is there for them to board."""


def _stop(warnings: list[str]) -> None:
    raise Unconfirmed(warnings)


def _refusal(game: Game, attempt: Callable[[], object]) -> str | None:
    """It is stopped before its first roll, and taken back."""
    restore, confirm = game.savepoint(), game.confirm
    game.confirm = _stop
    try:
        attempt()
    except Unconfirmed:
        return None
    except Refusal as refusal:
        return str(refusal)
    finally:
        game.confirm = confirm
        restore()
    return None


def _refused(game: Game, ops: list[str], **args: Any) -> dict[str, str]:
    return {op: reason for op in ops if (reason := _refusal(game, partial(perform, game, op, args)))}


def _free_landmate(game: Game) -> Landmate | None:
    for suit in game.all(Landmate):
        theirs = game.commands(suit) or not (suit.owners or suit.hidden)
        if theirs and not suit.pilot and suit.status == "operational":
            return suit
    return None


def buttons(game: Game, character: Character) -> SheetButtons:
    id, prone = character.id, "prone" in character.conditions
    ops = ["combat.aim", "character.release", *["combat.stand"] * prone, *["landmate.leave"] * bool(character.landmate)]
    refused = _refused(game, ops, character=id)
    if not prone:
        refused |= _refused(game, ["condition.add"], character=id, condition="prone")
    if suit := None if character.landmate else _free_landmate(game):
        refused |= _refused(game, ["landmate.board"], character=id, landmate=suit.id)
    # These two open a form, so only what holds for every target is known yet.
    if reason := _refusal(game, lambda: awake(game, character, "an attack")):
        refused["attack"] = reason
    if reason := _refusal(game, lambda: _start_first_aid(game, character)):
        refused["heal.first_aid"] = reason
    weapons = {
        key: _refused(game, ["weapon.reload", "weapon.drop" if held.drawn else "weapon.draw"], character=id, weapon=key)
        for key, held in character.weapons.items()
    }
    return SheetButtons(refused=refused, refused_for_weapons=weapons, landmate=suit.id if suit else None)


def _start_first_aid(game: Game, medic: Character) -> None:
    act(game, use_up(game, medic, "first-aid-kit"), whole_round=True)

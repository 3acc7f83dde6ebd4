"""Wearing armour, and keeping it charged."""

from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.sources import worn, worn_value
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import HOUR, MINUTE, Ref
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules

RECHARGING = 5 * MINUTE


def put_on(game: Game, character: Character, id: str | None, armor_value: int) -> None:
    character.armor, character.armor_value = id, character.body_armor + armor_value
    cancel(game, character, "charge", "recharged")
    lift(game, character, "unpowered")
    if (armor := worn(game, character)) and armor.charge_hours:
        set_due(game, character, "charge", armor.charge_hours * HOUR)


def stowed(character: Character, id: str) -> list[int]:
    """The Armor Value of each piece of this model that they carry, best first."""
    best = [character.stowed_armor[id]] if id in character.stowed_armor else []
    return sorted([*best, *character.spare_armor.get(id, ())], reverse=True)


def set_stowed(character: Character, id: str, pieces: list[int]) -> None:
    pieces = sorted(pieces, reverse=True)
    best, spares = character.stowed_armor, character.spare_armor
    character.stowed_armor = {**best, id: pieces[0]} if pieces else without(best, id)
    character.spare_armor = {**spares, id: tuple(pieces[1:])} if pieces[1:] else without(spares, id)


def stow(character: Character, id: str, armor_value: int) -> None:
    set_stowed(character, id, [*stowed(character, id), armor_value])


def take_off(game: Game, character: Character) -> None:
    """Stow the worn armour, with the damage that it has taken."""
    if character.armor:
        stow(character, character.armor, worn_value(character))
    put_on(game, character, None, 0)


def owned_value(character: Character, id: str) -> int | None:
    """The Armor Value of their best piece of this model, worn or not, or None if they have none."""
    return max([*stowed(character, id), *[worn_value(character)] * (id == character.armor)], default=None)


def receive(character: Character, id: str, armor_value: int) -> None:
    """A better piece of the model they wear goes on at once, and the old one is carried."""
    if id == character.armor and armor_value > worn_value(character):
        stow(character, id, worn_value(character))
        character.armor_value = character.body_armor + armor_value
    else:
        stow(character, id, armor_value)


class Wear(ForCharacter, kw_only=True):
    armor: Ref | None = None
    """One they own. Leave it out to wear none."""


@rule("armor.wear", "owner")
def wear(game: Game, args: Wear) -> None:
    """Change armour. In a fight it takes the whole round."""
    character = game.find(Character, args.character)
    pieces = stowed(character, args.armor) if args.armor is not None else []
    if args.armor == character.armor and not pieces:
        raise AgainstRules(f"That is what {character.name} has on already.")
    if args.armor is not None and not pieces:
        raise AgainstRules(f"{character.name} does not own that armour.")
    act(game, character, whole_round=True, getting_out=True)
    if args.armor is None:
        take_off(game, character)
    else:
        set_stowed(character, args.armor, pieces[1:])
        take_off(game, character)
        put_on(game, character, args.armor, pieces[0])
    game.log("gear", character, "takes off their armour" if args.armor is None else "changes armour")


@rule("armor.recharge", "owner")
def recharge(game: Game, args: ForCharacter) -> None:
    """Plug in worn armour. It is full again five minutes later."""
    character = game.find(Character, args.character)
    if not ((armor := worn(game, character)) and armor.charge_hours):
        raise AgainstRules(f"{character.name} wears nothing that takes a charge.")
    set_due(game, character, "recharged", RECHARGING)
    game.log_privately("gear", character, f"plugs in the {armor.name}")


@when_due("charge")
def _run_down(game: Game, character: Character) -> None:
    afflict(game, character, "unpowered")
    game.log_privately("gear", character, "has their armour run out of charge")


@when_due("recharged")
def _recharged(game: Game, character: Character) -> None:
    put_on(game, character, character.armor, worn_value(character))
    game.log_privately("gear", character, "has their armour charged")

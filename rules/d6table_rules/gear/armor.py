"""Wearing armour, and keeping it charged."""

from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.sources import worn, worn_value
from d6table_rules.copies import without
from d6table_rules.game import Game
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules
from d6table_rules.rule import ForCharacter, rule
from d6table_rules.timers import cancel, set_due, when_due
from d6table_rules.values import HOUR, MINUTE, Ref

RECHARGING = 5 * MINUTE


def put_on(game: Game, character: Character, id: str | None, armor_value: int) -> Character:
    character = game.update(character, armor=id, armor_value=game.latest(character).body_armor + armor_value)
    character = lift(game, cancel(game, character, "charge", "recharged"), "unpowered")
    if (armor := worn(game, character)) and armor.charge_hours:
        character = set_due(game, character, "charge", armor.charge_hours * HOUR)
    return character


def take_off(game: Game, character: Character) -> Character:
    """It keeps its wear."""
    if character.armor:
        game.update(character, stowed_armor=character.stowed_armor | {character.armor: worn_value(character)})
    return put_on(game, character, None, 0)


def owned_value(character: Character, id: str) -> int | None:
    return worn_value(character) if id == character.armor else character.stowed_armor.get(id)


def receive(game: Game, character: Character, id: str, armor_value: int) -> None:
    """Nobody keeps two of a model: the more worn is thrown away. A refusal would tell a giver what they own."""
    character = game.latest(character)
    best = max(armor_value, owned_value(character, id) or 0)
    if id == character.armor:
        game.update(character, armor_value=character.body_armor + best)
    else:
        game.update(character, stowed_armor=character.stowed_armor | {id: best})


class Wear(ForCharacter, kw_only=True):
    armor: Ref | None = None
    """One they own. Leave it out to wear none."""


@rule("armor.wear", "owner")
def wear(game: Game, args: Wear) -> None:
    """Change armour. In a fight it takes the whole round."""
    character = game.own(Character, args.character)
    if args.armor == character.armor:
        raise AgainstRules(f"That is what {character.name} has on already.")
    if args.armor is not None and args.armor not in character.stowed_armor:
        raise AgainstRules(f"{character.name} does not own {args.armor!r}.")
    act(game, character, whole_round=True, getting_out=True)
    character = take_off(game, character)
    if args.armor is not None:
        game.update(character, stowed_armor=without(character.stowed_armor, args.armor))
        put_on(game, character, args.armor, character.stowed_armor[args.armor])
    game.log("gear", character, "takes off their armour" if args.armor is None else "changes armour")


@rule("armor.recharge", "owner")
def recharge(game: Game, args: ForCharacter) -> None:
    """Plug in worn armour. It is full again five minutes later."""
    character = game.own(Character, args.character)
    if not ((armor := worn(game, character)) and armor.charge_hours):
        raise AgainstRules(f"{character.name} wears nothing that takes a charge.")
    game.log_privately("gear", set_due(game, character, "recharged", RECHARGING), f"plugs in the {armor.name}")


@when_due("charge")
def _run_down(game: Game, character: Character) -> None:
    game.log_privately("gear", afflict(game, character, "unpowered"), "has their armour run out of charge")


@when_due("recharged")
def _recharged(game: Game, character: Character) -> None:
    game.log_privately(
        "gear", put_on(game, character, character.armor, worn_value(character)), "has their armour charged"
    )

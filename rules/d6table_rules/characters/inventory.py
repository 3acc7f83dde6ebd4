"""A character's weapons, gear and money, and when they are free to shop or work."""

from collections.abc import Container
from typing import NamedTuple

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.catalog.rulebook import suggestion
from d6table_rules.characters.conditions import hindrance
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend
from d6table_rules.engine.timers import set_due
from d6table_rules.model.records import CarriedWeapon, Character
from d6table_rules.values.bounded import HOUR, dollars, duration, title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.limits import MAX_MONEY
from d6table_rules.values.refusal import AgainstRules, NotFound

SHIFT = 8 * HOUR


class Quote(NamedTuple):
    price: int
    reasons: tuple[Modifier, ...] = ()


PRICES: Amend[Quote, [Character, str, bool]] = Amend()
"""Adjusts an item's price. A handler may refuse a purchase, but not a bill, for which the last argument is True."""


def quote(game: Game, character: Character, item: str, listed: int, *, bill: bool = False) -> Quote:
    return PRICES.apply(game, Quote(listed), character, item, bill)


def free_key(id: str, taken: Container[str]) -> str:
    """A second handgun is `handgun-2`."""
    key, number = id, 1
    while key in taken:
        number += 1
        key = f"{id[:58]}-{number}"
    return key


def carried(game: Game, character: Character, key: str) -> tuple[str, CarriedWeapon]:
    if key in character.weapons:
        return key, character.weapons[key]
    if key in game.catalog.weapons:
        raise AgainstRules(f"{character.name} does not carry a {game.catalog.weapons[key].name}.")
    known = (*character.weapons, *character.gear, "brawling", "martial-arts")
    raise NotFound(f"There is no weapon {key!r}.{suggestion(key, known)}")


def add_weapon(game: Game, character: Character, weapon: CarriedWeapon) -> Character:
    character.weapons = {**character.weapons, free_key(weapon.model, character.weapons): weapon}
    return character


def add_gear(game: Game, character: Character, id: str, count: int) -> Character:
    gear = character.gear
    count += gear.get(id, 0)
    character.gear = {**gear, id: count} if count else without(gear, id)
    return character


def use_up(game: Game, character: Character, id: str, count: int = 1) -> Character:
    if (held := character.gear.get(id, 0)) < count:
        raise AgainstRules(f"That takes {count:,} of {title(id)}, and {character.name} has {held:,}.")
    add_gear(game, character, id, -count)
    return character


def set_disabled(game: Game, character: Character, key: str, *, disabled: bool) -> Character:
    """For an implant or a limb, if they still have it."""
    if implant := character.implants.get(key):
        character.implants = {**character.implants, key: replace(implant, disabled=disabled)}
    elif part := character.parts.get(key):
        character.parts = {**character.parts, key: replace(part, disabled=disabled)}
    return character


def withdraw(game: Game, character: Character, amount: int) -> Character:
    """Take money without warning the sender, as for a stake in a game. It is refused if they have too little."""
    if amount > max(character.money, 0):
        raise AgainstRules(f"That costs {dollars(amount)}, and {character.name} has {dollars(character.money)}.")
    character.money -= amount
    return character


def pay(game: Game, character: Character, price: int, what: str = "That") -> Character:
    """Take the price, and warn the sender of it."""
    withdraw(game, character, price)
    if price and game.commands(character):
        game.warn(f"{what} costs {dollars(price)}, and leaves {character.name} {dollars(character.money)}.")
    return character


def credit(game: Game, character: Character, amount: int) -> Character:
    """Income, or a bill that falls due whether or not there is money for it. It is never refused."""
    character.money = max(min(character.money + amount, MAX_MONEY), -MAX_MONEY)
    return character


def awake(game: Game, character: Character, doing: str) -> None:
    if reason := hindrance(game, character, "acts"):
        raise AgainstRules(f"{character.name} is {reason}, and in no state for {doing}.")


def between_fights(game: Game, character: Character, doing: str) -> None:
    """Refuse unless they can act and are not in a fight. The GM is never refused."""
    if game.is_gm:
        return
    awake(game, character, doing)
    if character.tally:
        raise AgainstRules(f"{character.name} is in a fight, which is no time for {doing}.")


def out_of_the_fight(game: Game, subject: Character | None) -> None:
    """Slow work cannot be done on someone who is fighting, or on their suit."""
    if subject and subject.tally and not game.is_gm:
        raise AgainstRules("That takes time, and must wait until the fight is over.")


def start_shift(game: Game, character: Character, doing: str, seconds: int = SHIFT) -> Character:
    awake(game, character, doing)
    between_fights(game, character, doing)
    if "shift" in character.due:
        raise AgainstRules(
            f"{character.name} is at work for another {duration(character.due['shift'] - game.clock.now)}."
        )
    set_due(game, character, "shift", seconds)
    return character

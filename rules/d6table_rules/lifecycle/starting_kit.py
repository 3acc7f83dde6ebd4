"""The weapons and armour that a new character starts with, and what a player pays for them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from d6table_rules.catalog.entries import Template, Ware
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import add_gear, add_weapon
from d6table_rules.engine.game import Game
from d6table_rules.gear.armor import put_on
from d6table_rules.model.records import CarriedWeapon, Character
from d6table_rules.values.bounded import Refs, dollars

SPARE_CLIPS = 4


class Kit(NamedTuple):
    weapons: Refs
    armor: str | None


def _bought(game: Game, template: Template, kit: Kit) -> list[Ware]:
    """What the template gives is free, and leaving it out brings no refund."""
    extra = Counter(kit.weapons) - Counter(template.weapons)
    wares: list[Ware] = [look_up(game.catalog.weapons, id, "weapon") for id in extra.elements()]
    if kit.armor and kit.armor != template.armor:
        wares.append(look_up(game.catalog.armor, kit.armor, "armour"))
    return wares


def kit_price(game: Game, template: Template, kit: Kit) -> int:
    return sum(each.cost for each in _bought(game, template, kit))


def kit_problems(game: Game, template: Template, kit: Kit) -> Iterator[str]:
    if (price := kit_price(game, template, kit)) > template.money:
        yield f"the weapons and armour cost {dollars(price)}, and there is {dollars(template.money)} to spend"
    for name in dict.fromkeys(each.name for each in _bought(game, template, kit) if each.restricted):
        yield f"only the GM can give a new character {name}"


def equip(game: Game, character: Character, kit: Kit) -> None:
    for id in kit.weapons:
        clip = look_up(game.catalog.weapons, id, "weapon").ammo
        add_weapon(game, character, CarriedWeapon(id, ammo=clip))
        add_gear(game, character, "standard-rounds", clip * SPARE_CLIPS)
    if kit.armor:
        put_on(game, character, kit.armor, look_up(game.catalog.armor, kit.armor, "armour").armor_value)

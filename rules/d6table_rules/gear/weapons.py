"""Drawing, putting away, reloading and modifying weapons."""

from msgspec import field

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.actions import act, actions_left
from d6table_rules.characters.conditions import require_conscious
from d6table_rules.characters.inventory import add_gear, carried, start_shift, use_up
from d6table_rules.characters.pools import pool_for
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.combat.wielding import guns_drawn
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, ForFighter, own_fighter, rule
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DiceCount, Faces, Ref
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

MODIFYING_DIFFICULTY = 3


class WithWeapon(ForFighter, kw_only=True):
    weapon: Ref


class Handling(WithWeapon, kw_only=True):
    actions: DiceCount | None = None


@rule("weapon.draw", "owner")
def draw(game: Game, args: Handling) -> None:
    """Draw a weapon, or pick one up after being disarmed. An action."""
    character = own_fighter(game, args.character)
    key, held = carried(game, character, args.weapon)
    name = game.catalog.weapons[held.model].name
    if held.drawn:
        raise AgainstRules(f"The {name} is already drawn.")
    act(game, character, args.actions)
    character.weapons = {**character.weapons, key: replace(held, drawn=True)}
    game.log("gear", character, f"draws the {name}")


@rule("weapon.drop", "owner")
def drop(game: Game, args: WithWeapon) -> None:
    """Let go of a drawn weapon, which frees the hand at no cost. It stays on the sheet."""
    character = own_fighter(game, args.character)
    require_conscious(game, character)
    key, held = carried(game, character, args.weapon)
    name = game.catalog.weapons[held.model].name
    if not held.drawn:
        raise AgainstRules(f"The {name} is not drawn.")
    character.weapons = {**character.weapons, key: replace(held, drawn=False)}
    if not game.catalog.weapons[held.model].difficulty:
        character.two_guns = False
    game.log("gear", character, f"lets go of the {name}")


class Reload(Handling, kw_only=True):
    ammunition: Ref | None = None
    """What it was last loaded with, unless given."""


@rule("weapon.reload", "owner")
def reload(game: Game, args: Reload) -> None:
    """Fill a gun from the rounds carried. An action, and with a gun in each hand a second one."""
    character = own_fighter(game, args.character)
    key, held = carried(game, character, args.weapon)
    weapon, id = game.catalog.weapons[held.model], args.ammunition or held.loaded
    rounds = look_up(game.catalog.ammunition, id, "ammunition")
    if not weapon.ammo or (rounds.effect == "slug" and not weapon.slug):
        raise AgainstRules(f"The {weapon.name} does not take {rounds.name}.")
    if rounds.effect == "baton" and not held.modified:
        raise AgainstRules(f"{rounds.name} need a modified gun. Have it modified first.")
    if id == held.loaded and held.ammo >= weapon.ammo:
        raise AgainstRules(f"The {weapon.name} is full.")
    if not character.gear.get(id):
        raise AgainstRules(f"{character.name} has no {rounds.name} left.")
    _take_time_to_reload(game, character, args.actions)
    add_gear(game, character, held.loaded, held.ammo)
    count = min(weapon.ammo, character.gear[id])
    use_up(game, character, id, count)
    character.weapons = {**character.weapons, key: replace(held, ammo=count, loaded=id)}
    game.log("gear", character, f"reloads the {weapon.name}")


def _take_time_to_reload(game: Game, character: Character, actions: int | None) -> None:
    tally = character.tally
    if not (tally and character.two_guns and guns_drawn(game, character) > 1):
        act(game, character, actions)
        return
    act(game, character, actions or tally.declared or 2)
    if not actions_left(character.tally or tally):
        raise AgainstRules("With a gun in each hand, reloading takes two actions. Let go of one first.")
    act(game, character, paired=True)


class Modify(ForCharacter, kw_only=True):
    weapon: Ref
    faces: Faces | None = None


@rule("weapon.modify", "owner")
def modify(game: Game, args: Modify) -> None:
    """Fit a gun for baton rounds: eight hours of Weapons Tech against 3 plus its complexity."""
    character = game.find(Character, args.character)
    key, held = carried(game, character, args.weapon)
    weapon = game.catalog.weapons[held.model]
    if held.modified or not weapon.ammo:
        raise AgainstRules(f"The {weapon.name} cannot be modified any further.")
    start_shift(game, character, "gunsmithing")
    check = GunModification(difficulty=MODIFYING_DIFFICULTY + weapon.complexity, weapon=key)
    attempt(game, character, pool_for(game, character, "weapons-tech"), check, args.faces)


class GunModification(PendingCheck, kw_only=True):
    kind = "modifying-a-gun"
    weapon: str = field(name="about")

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect >= 0 and (held := character.weapons.get(self.weapon)):
            character.weapons = {**character.weapons, self.weapon: replace(held, modified=True)}
            game.log_privately("gear", character, "has a gun that takes baton rounds")

"""What an attacker strikes with: fists, a move, a blade, a gun or a grenade, and what using it takes."""

from typing import Literal

from d6table_rules.catalog.entries import Ranges, Weapon
from d6table_rules.catalog.modifiers import Effect, Modifier, Source, resolve
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import carried, use_up
from d6table_rules.characters.pools import effective, lent
from d6table_rules.characters.sources import circumstances, is_driving
from d6table_rules.combat.damage import rank_of
from d6table_rules.dice.codes import damage_code
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Harm
from d6table_rules.model.records import CarriedWeapon, Character, Part
from d6table_rules.values.bounded import Value, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid

Mode = Literal["single", "burst", "auto", "spray", "thrown"]

BURST_BULLETS, BURSTS_A_ROUND = 3, 2
MODES: dict[Mode, Effect] = {
    "burst": Effect("Burst", (Modifier(dice=-1),)),
    "auto": Effect("Full auto", (Modifier(dice=1),)),
    "spray": Effect("Spraying", (Modifier(dice=1, damage=-1),)),
}
WAYS: dict[Mode, str] = {
    "single": "fire single shots",
    "burst": "fire a burst",
    "auto": "fire on full auto",
    "spray": "spray",
    "thrown": "be thrown",
}


class Wielded(Value):
    name: str
    skill: str
    harm: Harm
    difficulty: int = 0
    ranges: Ranges | None = None
    sources: tuple[Source, ...] = ()
    armed: bool = True
    scale: str | None = None

    @property
    def melee(self) -> bool:
        return self.ranges is None

    @property
    def tags(self) -> tuple[str, str]:
        """Of the attack roll."""
        return "attack", "melee" if self.ranges is None else "ranged"


def wield(
    game: Game,
    attacker: Character,
    id: str,
    mode: Mode,
    move: str | None,
    limb: Part | None,
    *,
    chi: bool,
    off_hand: bool,
) -> Wielded:
    catalog = game.catalog
    if id in ("brawling", "martial-arts") or move:
        if mode != "single" or off_hand or id not in ("brawling", "martial-arts"):
            raise Invalid("An unarmed attack or a move takes no weapon, no way of firing and no second gun.")
        return _unarmed(game, attacker, id, move, limb, chi)
    if id not in attacker.weapons and (gear := catalog.gear.get(id)) and gear.blast and gear.ranges:
        if off_hand or mode not in ("single", "thrown"):
            raise AgainstRules(f"The {gear.name} cannot be used that way.")
        use_up(game, attacker, id)
        return Wielded(gear.name, "throwing:grenades", Harm(0, blast=gear.blast), ranges=gear.ranges)

    key, held = carried(game, attacker, id)
    weapon = catalog.weapons[held.model]
    if not held.drawn:
        raise AgainstRules(f"{attacker.name} has not drawn the {weapon.name}. Drawing it is an action.")
    if effective(game, attacker, "strength", limb) < weapon.strength:
        raise AgainstRules(f"The {weapon.name} takes Strength {weapon.strength}D, which {attacker.name} does not have.")
    if weapon.mounted and not (
        is_driving(game, attacker) and rank_of(game, attacker) >= catalog.scales[weapon.scale or "character"].rank
    ):
        raise AgainstRules(f"The {weapon.name} is fired from a vehicle of its own scale.")
    if not weapon.difficulty:
        return _gun(game, attacker, key, held, weapon, mode, off_hand)
    if off_hand or mode not in (("single", "thrown") if weapon.ranges else ("single",)):
        raise AgainstRules(f"The {weapon.name} cannot be used that way.")
    harm = _with_strength(game, attacker, weapon.damage, limb, chi)
    if mode == "single":
        return Wielded(weapon.name, weapon.rolls, harm, weapon.difficulty, sources=(weapon,), scale=weapon.scale)
    attacker.weapons = {**attacker.weapons, key: replace(held, drawn=False)}
    return Wielded(
        weapon.name, "throwing:other-objects", harm, ranges=weapon.ranges, sources=(weapon,), scale=weapon.scale
    )


def _with_strength(game: Game, attacker: Character, code: str | None, limb: Part | None, chi: bool) -> Harm:
    """Chi doubles the character's own Strength, never a machine's."""
    own, machine = attacker.attributes["strength"], lent(game, attacker, "strength", limb)
    modifiers = [Modifier(machine.name if machine else "Strength", damage=machine.dice if machine else own)]
    modifiers += [Modifier("Chi", damage=own)] * chi
    if not machine and attacker.used:
        weakness = resolve(circumstances(game, attacker).sources, {"strength-damage"})
        modifiers += (Modifier(each.source, damage=each.dice) for each in weakness)
    dice, add = damage_code(code) if code else (0, 0)
    return Harm(dice, add, tuple(modifiers))


def _unarmed(game: Game, attacker: Character, skill: str, id: str | None, limb: Part | None, chi: bool) -> Wielded:
    if id is None:
        listing = game.catalog.skills[skill]
        return Wielded(
            listing.name, skill, _with_strength(game, attacker, None, limb, chi), listing.difficulty or 1, armed=False
        )
    move = look_up(game.catalog.moves, id, "move")
    if id not in attacker.moves:
        raise AgainstRules(f"{attacker.name} has not learnt the move {move.name}.")
    if move.use != "attack":
        raise AgainstRules(f"{move.name} is not an attack.")
    harm = _with_strength(game, attacker, move.damage, limb, chi)
    harm = replace(harm, move=id, modifiers=harm.modifiers if move.with_strength else ())
    return Wielded(move.name, "martial-arts", harm, move.difficulty, sources=(move,), armed=False)


def guns_drawn(game: Game, character: Character) -> int:
    return sum(each.drawn and not game.catalog.weapons[each.model].difficulty for each in character.weapons.values())


def _gun(
    game: Game, attacker: Character, key: str, held: CarriedWeapon, weapon: Weapon, mode: Mode, off_hand: bool
) -> Wielded:
    rounds = game.catalog.ammunition[held.loaded]
    single = weapon.slug if rounds.effect == "slug" else weapon.damage
    code = {"single": single, "burst": weapon.burst, "auto": weapon.auto, "spray": weapon.auto and single}.get(mode)
    if not code:
        raise AgainstRules(f"The {weapon.name} cannot {WAYS[mode]}.")
    needs = 1 if mode == "single" else BURST_BULLETS
    if weapon.ammo and held.ammo < needs:
        raise AgainstRules(f"The {weapon.name} has {counted(held.ammo, 'round')} left, and that takes {needs}. Reload.")
    if off_hand:
        if guns_drawn(game, attacker) < 2:
            raise AgainstRules("Two guns means a second gun drawn.")
        attacker.two_guns = True
    _count_shot(game, attacker, key, weapon, mode)
    if weapon.ammo:
        left = held.ammo - needs if mode in ("single", "burst") else 0
        attacker.weapons = {**attacker.weapons, key: replace(held, ammo=left)}
    dice, add = damage_code(code)
    harm = Harm(dice, add, rounds=rounds.effect, falloff=0 if rounds.effect == "slug" else weapon.falloff)
    sources = (weapon, rounds, MODES[mode]) if mode in MODES else (weapon, rounds)
    return Wielded(weapon.name, weapon.rolls, harm, ranges=weapon.ranges, sources=sources, scale=weapon.scale)


def _count_shot(game: Game, attacker: Character, key: str, weapon: Weapon, mode: Mode) -> None:
    """Every gun fired this round is in `shots`, though only single shots count towards its rate of fire."""
    if not (tally := attacker.tally):
        return
    shots, bursts = tally.shots.get(key, 0) + (mode == "single"), tally.bursts + (mode == "burst")
    if bursts > BURSTS_A_ROUND:
        raise AgainstRules(f"At most {BURSTS_A_ROUND} bursts may be fired in a round.")
    if shots > weapon.rate_of_fire:
        raise AgainstRules(f"The {weapon.name}'s rate of fire is {counted(weapon.rate_of_fire, 'shot')} a round.")
    attacker.tally = replace(tally, shots={**tally.shots, key: shots}, bursts=bursts)

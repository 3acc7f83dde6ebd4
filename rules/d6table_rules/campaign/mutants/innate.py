"""Passive powers, which apply without a command."""

from collections.abc import Iterator

from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.boxes import PLATING, STUN_TAKEN, Plating
from d6table_rules.campaign.common.edges_and_essence import ESSENCE_GAINS, TAGS, essence
from d6table_rules.campaign.common.entries import choices_of
from d6table_rules.campaign.mutants.powers import MUTANTS, Mutant, essence_dice, powers
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.pools import SOURCES, own_dice
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.characters.wounds import BODY_POINTS_SET
from d6table_rules.combat.damage import INCOMING
from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.lifecycle.advancement import A_SPECIALISATION_DIE, ADVANCEMENT_PRICE
from d6table_rules.model.pending import Blow
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import ROUND, title
from d6table_rules.values.refusal import AgainstRules

AILMENTS = frozenset({"drug", "poison", "disease"})
NOT_WEAPONS = AILMENTS | {"magic", "mind-magic", "gas", "fall"}


@MUTANTS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    if Mutant.of(game, character).built:
        yield "strange-aura"
    if "supernatural-ability:healing" in powers(game, character):
        yield "healing-spell"


@MUTANTS.on(ESSENCE_GAINS)
def _gains(game: Game, character: Character) -> tuple[int, int]:
    page = Mutant.of(game, character)
    return page.grown, page.powers.get("pure", 0)


@MUTANTS.on(PLATING)
def _thick_skin(game: Game, character: Character) -> Iterator[Plating]:
    return (Plating("Thick Skin", *each) for each in choices_of(powers(game, character), "thick-skin").items())


@MUTANTS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterator[Source]:
    held = powers(game, character)
    if "quick" in held:
        yield Effect("Quick", (Modifier(when=("initiative",), dice=held["quick"]),))
    if "magic-resistance" in held:
        resisting = Modifier(when=("magic",), unless=("attack", "spell"), dice=essence(game, character))
        yield Effect("Magic Resistance", (resisting,))


@MUTANTS.on(ADVANCEMENT_PRICE)
def _discounted_price(game: Game, price: int, character: Character, id: str) -> int:
    held, (skill, _, specialisation) = powers(game, character), id.partition(":")
    if f"savant:{skill}" in held:
        if specialisation:
            raise AgainstRules(f"A savant cannot specialise in {title(skill)}.")
        price = max(own_dice(game, character, id), 1) * A_SPECIALISATION_DIE
    return -(-price * 3 // 4) if f"skillful:{id}" in held else price


def _is_immune(game: Game, thing: Thing, kinds: tuple[str, ...]) -> bool:
    immunities = choices_of(powers(game, thing), "immunity")
    return any(kind in immunities or (kind in AILMENTS and "all" in immunities) for kind in kinds)


@MUTANTS.on(INCOMING)
def _resistances(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    if type(target) is not Character or not blow.amount or target.wound_state == "dead":
        return blow
    if _is_immune(game, target, blow.kinds):
        return boxes.shrug_off(game, target, blow, "Immunity")
    if "damage-resistance" in powers(game, target) and NOT_WEAPONS.isdisjoint(blow.kinds):
        return boxes.soak(game, target, blow, "Damage Resistance", essence_dice(game, target, "Damage Resistance"))
    return blow


@MUTANTS.on(STUN_TAKEN)
def _stun_immunity(game: Game, count: int, character: Character, kinds: tuple[str, ...]) -> int:
    return 0 if _is_immune(game, character, kinds) else count


@MUTANTS.on(QUALITIES)
def _soaks(game: Game, character: Character) -> tuple[Quality, ...]:
    return ("soaks",) if "damage-resistance" in powers(game, character) else ()


def _boxes_per_round(game: Game, character: Character) -> int:
    if "regeneration" not in powers(game, character) or not boxes.can_heal(game, character):
        return 0
    return min(essence(game, character) // 2, boxes.boxes_taken(character))


def start_regenerating(game: Game, character: Character) -> None:
    if "regenerate" not in character.due and _boxes_per_round(game, character):
        set_due(game, character, "regenerate", ROUND)


@MUTANTS.on(BODY_POINTS_SET)
def _after_body_points_change(game: Game, character: Character, before: Character) -> None:
    start_regenerating(game, character)


@when_due("regenerate")
def _regenerate(game: Game, character: Character) -> None:
    if MUTANTS.is_on(game.modules) and (count := _boxes_per_round(game, character)):
        boxes.mend(game, character, count)

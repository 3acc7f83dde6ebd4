"""Tricks that change a roll: those declared before it, and those that need no declaring."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6table_rules.campaign.bridge.boxes import stun
from d6table_rules.campaign.bridge.declarations import Declaration, declare, declared, take, with_modifiers
from d6table_rules.campaign.bridge.entries import held_name
from d6table_rules.campaign.bridge.particulars import Particulars
from d6table_rules.campaign.bridge.petitions import WAITING, petitioned
from d6table_rules.campaign.bridge.target_numbers import TESTING, Test
from d6table_rules.campaign.tricks.learning import LISTED, TRICKS, Use, has, known, using
from d6table_rules.characters.pools import SOURCES, own_dice
from d6table_rules.checks.context import named
from d6table_rules.checks.rolling import ROLLED, ROLLING
from d6table_rules.game import Game
from d6table_rules.modifiers import Effect, Modifier, Source
from d6table_rules.pending import Pool, Throw
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import Result

DICE_A_BOUGHT_SUCCESS = 3
AIDED = "aided"


def announce(game: Game, character: Character, key: str, declaration: Declaration) -> None:
    if key in declared(game, character):
        raise AgainstRules(f"{character.name} has declared {held_name(LISTED, key)} already.")
    declare(game, character, key, declaration)
    given = f", giving up {declaration.dice}D" * bool(declaration.dice)
    game.log("declare", character, f"declares {held_name(LISTED, key)}{given}")


def dice_to_give(key: str, args: Use, least: int) -> int:
    """Chi and modifiers may yet add to the roll, so whether a die is left is settled when it is made."""
    if args.dice < least:
        raise Invalid(f"{held_name(LISTED, key)} takes at least {least}D given up, as dice.")
    return args.dice


def take_for(game: Game, character: Character, id: str, pool: Pool) -> Declaration | None:
    """The declaration of a trick for this roll's skill."""
    for key in declared(game, character):
        trick, _, skill = key.partition(":")
        if trick == id and skill in pool.tags:
            return take(game, character, key)
    return None


def give_up(pool: Pool, id: str, dice: int) -> Pool:
    if pool.dice - dice < 1:
        raise AgainstRules(
            f"Giving up {dice}D of {pool.dice}D for {LISTED[id].name} leaves none. Take back the declaration."
        )
    return with_modifiers(pool, Modifier(LISTED[id].name, dice=-dice))


@using("focused-skill")
def _focus(game: Game, character: Character, key: str, args: Use) -> None:
    announce(game, character, key, Declaration(dice_to_give(key, args, 2)))


@using("sprinter", "buying-successes")
def _declare(game: Game, character: Character, key: str, args: Use) -> None:
    announce(game, character, key, Declaration())


@using("taking-20")
def _take_time(game: Game, character: Character, key: str, args: Use) -> Result:
    if petitioned(
        game, character, "trick.use", args, f"{held_name(LISTED, key)}, as there is time and failing is harmless"
    ):
        return WAITING
    announce(game, character, key, Declaration())
    return None


@using("aid-another")
def _aid(game: Game, character: Character, key: str, args: Use) -> None:
    skill, dice = key.partition(":")[2], dice_to_give(key, args, 1)
    if args.target is None or (ally := game.find(Character, args.target)).id == character.id:
        raise Invalid("Aid Another takes an ally, as target.")
    if dice >= (own := own_dice(game, character, skill)):
        raise AgainstRules(f"{character.name} has {own}D, and must keep one.")
    announce(game, character, key, Declaration(dice, binding=True))
    earlier = declared(game, ally).get(f"{AIDED}:{skill}", Declaration())
    declare(game, ally, f"{AIDED}:{skill}", Declaration(earlier.dice + dice))


def _bought(game: Game, character: Character, pool: Pool) -> tuple[str, bool] | None:
    """The trick's name, and whether they take their time."""
    for id in ("taking-20", "buying-successes"):
        if take_for(game, character, id, pool):
            return LISTED[id].name, id == "taking-20"
    return None


@TRICKS.on(ROLLING)
def _declared(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if not declared(game, character):
        return pool
    if aid := take_for(game, character, AIDED, pool):
        pool = with_modifiers(pool, Modifier("Aided", supplement=aid.dice))
    if given := take_for(game, character, "aid-another", pool):
        pool = with_modifiers(pool, Modifier("Aid Another", dice=-min(given.dice, max(pool.dice - 1, 0))))
    if "athletics" in pool.tags and take(game, character, "sprinter"):
        pool = with_modifiers(pool, Modifier("Sprinter", supplement=character.attributes["constitution"]))
    if "tn" not in pool.tags and (bought := _bought(game, character, pool)):
        name, slowly = bought
        pool = replace(
            with_modifiers(pool, Modifier(f"{name}: no roll")), sure=pool.dice // (DICE_A_BOUGHT_SUCCESS - slowly)
        )
    return pool


@TRICKS.on(TESTING)
def _declared_for_a_test(game: Game, test: Test, character: Character) -> Test:
    pool, tn, bonus = test
    if not tn and (focus := take_for(game, character, "focused-skill", pool)):
        pool, bonus = give_up(pool, "focused-skill", focus.dice), bonus + focus.dice // 2
    if bought := _bought(game, character, pool):
        name, slowly = bought
        gained, rolled = (pool.dice // (tn - slowly), 0) if tn else (pool.dice, pool.dice // 3 * slowly)
        pool, bonus = with_modifiers(pool, Modifier(f"{name}: +{gained}", dice=rolled - pool.dice)), bonus + gained
    return Test(pool, tn, bonus)


@TRICKS.on(ROLLED)
def _out_of_breath(game: Game, character: Character, pool: Pool, throw: Throw) -> None:
    sprinted = throw.supplement and any(each.source == "Sprinter" for each in pool.modifiers)
    if sprinted and (boxes := min(throw.helped, -(-character.attributes["constitution"] // 2))):
        stun(game, character, boxes)


@TRICKS.on(SOURCES)
def _passive(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if not known(game, character):
        return ()
    found = []
    if "social" in tags and not game.keeps_secrets and (target := game.get(Particulars, named(tags, "target"))):
        id = {"receptive": "charming-chatter", "unreceptive": "awkward-moment" * ("con" in tags)}.get(
            target.attitude or ""
        )
        if id and has(game, character, id):
            found.append(Effect(LISTED[id].name, (Modifier(supplement=character.attributes["presence"]),)))
    if "witnessed" in tags and "knowledge" in tags and has(game, character, "i-remember-everything"):
        found.append(Effect("I Remember Everything", (Modifier(supplement=character.attributes["knowledge"]),)))
    return found

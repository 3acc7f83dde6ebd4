"""Tricks that change a roll: those declared before it, and those that need no declaring."""

from collections.abc import Iterator, Set

from d6table_rules.campaign.common.boxes import stun
from d6table_rules.campaign.common.declarations import Declaration, declare, declared, take
from d6table_rules.campaign.common.edges_and_essence import EdgesAndEssence
from d6table_rules.campaign.common.entries import held_name
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.shared import SECRET_DICE, known_dice
from d6table_rules.campaign.common.target_numbers import TESTING, Test, skill_dice
from d6table_rules.campaign.tricks.learning import LISTED, TRICKS, Use, has, using
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.pools import SOURCES
from d6table_rules.checks.context import named
from d6table_rules.checks.rolling import ROLLED, ROLLING
from d6table_rules.dice.check import SUCCESS
from d6table_rules.dice.targets import reaching
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Invalid

DICE_A_BOUGHT_SUCCESS = 3
AIDED = "aided"


def announce(game: Game, character: Character, key: str, declaration: Declaration) -> None:
    if key in declared(game, character):
        raise AgainstRules(f"{character.name} has declared {held_name(LISTED, key)} already.")
    declare(game, character, key, declaration)
    given = f", giving up {declaration.dice}D" if declaration.dice else ""
    game.log("declare", character, f"declares {held_name(LISTED, key)}{given}")


def dice_to_give(key: str, args: Use, least: int) -> int:
    """Chi and modifiers may yet add to the roll, so whether a die is left is settled when it is made."""
    if args.dice < least:
        raise Invalid(f"{held_name(LISTED, key)} takes at least {least}D given up. Say how many dice.")
    return args.dice


def take_for(game: Game, character: Character, id: str, pool: Pool) -> Declaration | None:
    """The declaration of a trick for this roll's skill."""
    for key in declared(game, character):
        trick, _, skill = key.partition(":")
        if trick == id and skill in pool.tags:
            return take(game, character, key)
    return None


def give_up(pool: Pool, id: str, dice: int) -> Pool:
    name = LISTED[id].name
    if pool.sure is not None:
        raise AgainstRules(f"Successes that are bought leave no dice for {name}. Take back one or the other.")
    if (had := known_dice(pool)) <= dice:
        raise AgainstRules(f"Giving up {dice}D of {had}D for {name} leaves none. Take back the declaration.")
    return pool.with_modifiers(Modifier(name, dice=-dice))


@using("focused-skill")
def _focus(game: Game, character: Character, key: str, args: Use) -> None:
    announce(game, character, key, Declaration(dice_to_give(key, args, 2)))


@using("sprinter", "buying-successes")
def _declare(game: Game, character: Character, key: str, args: Use) -> None:
    announce(game, character, key, Declaration())


@using("taking-20")
def _take_time(game: Game, character: Character, key: str, args: Use) -> Petitioned | None:
    if character.tally:
        raise AgainstRules(f"{character.name} is in a fight, which leaves no time for Taking 20.")
    plea = f"leave to use {held_name(LISTED, key)}, as there is time and failing is harmless"
    if petitioned(game, character, "trick.use", args, plea):
        return WAITING
    announce(game, character, key, Declaration())
    return None


@using("aid-another")
def _aid(game: Game, character: Character, key: str, args: Use) -> None:
    skill, dice = key.partition(":")[2], dice_to_give(key, args, 1)
    if args.target is None or args.target == character.id:
        raise Invalid("Aid Another needs an ally as its target.")
    ally, own = game.find(Character, args.target), skill_dice(game, character, skill).dice
    if dice >= own:
        raise AgainstRules(f"{character.name} has {own}D, and must keep one.")
    announce(game, character, key, Declaration(dice, binding=True))
    earlier = declared(game, ally).get(f"{AIDED}:{skill}", Declaration())
    declare(game, ally, f"{AIDED}:{skill}", Declaration(min(earlier.dice + dice, MAX_DICE)))


def _bought(game: Game, character: Character, pool: Pool) -> tuple[str, bool] | None:
    """The trick's name, and whether they take their time. Leave to take it does not carry over into a fight."""
    at_leisure = not character.tally and "combat" not in pool.tags
    if at_leisure and take_for(game, character, "taking-20", pool):
        return LISTED["taking-20"].name, True
    if take_for(game, character, "buying-successes", pool):
        return LISTED["buying-successes"].name, False
    return None


def _dice_a_success(usual: int, slowly: bool) -> int:
    return usual - 1 if slowly else usual


def _supplemented(game: Game, character: Character, pool: Pool) -> Pool:
    """Only for a roll that takes a supplement. Through an open test or bought successes, these go on waiting."""
    if aid := take_for(game, character, AIDED, pool):
        pool = pool.with_modifiers(Modifier("Aided", supplement=aid.dice))
    if "athletics" in pool.tags and take(game, character, "sprinter"):
        pool = pool.with_modifiers(Modifier("Sprinter", supplement=character.attributes["constitution"]))
    return pool


@TRICKS.on(ROLLING)
def _declared(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if not declared(game, character):
        return pool
    if given := take_for(game, character, "aid-another", pool):
        pool = pool.with_modifiers(Modifier("Aid Another", dice=-min(given.dice, max(pool.dice - 1, 0))))
    if "tn" in pool.tags:
        return pool
    if bought := _bought(game, character, pool):
        name, slowly = bought
        sure = pool.dice // _dice_a_success(DICE_A_BOUGHT_SUCCESS, slowly)
        return replace(pool.with_modifiers(Modifier(f"{name}: no roll")), sure=sure)
    return _supplemented(game, character, pool)


@TRICKS.on(TESTING)
def _declared_for_a_test(game: Game, test: Test, character: Character) -> Test:
    pool, tn, bonus = test.pool, test.tn, test.bonus
    if not tn and (focus := take_for(game, character, "focused-skill", pool)):
        pool, bonus = give_up(pool, "focused-skill", focus.dice), bonus + focus.dice // 2
    if bought := _bought(game, character, pool):
        name, slowly = bought
        gained = pool.dice // _dice_a_success(tn, slowly) if tn else pool.dice
        still_rolled = pool.dice // 3 if slowly and not tn else 0
        pool, bonus = (
            pool.with_modifiers(Modifier(f"{name}: +{gained}", dice=still_rolled - pool.dice)),
            bonus + gained,
        )
    if tn and pool.dice:
        pool = _supplemented(game, character, pool)
    return test._replace(pool=pool, bonus=bonus)


@TRICKS.on(ROLLED)
def _out_of_breath(game: Game, character: Character, pool: Pool, throw: Throw) -> None:
    """A roll with no success is charged too, as karma or a Character Point may yet bring the supplement in.

    An ally may have helped, so the sprint is charged no more than its own dice could add.
    """
    sprinted = sum(each.supplement for each in pool.modifiers if each.source == "Sprinter")
    if boxes := min(reaching(throw.supplement, throw.tn or SUCCESS), sprinted) // 2:
        stun(game, character, boxes)


def _charm(game: Game, tags: set[str]) -> str | None:
    """The trick that suits how the target takes to being charmed. Only the GM knows that, so odds leave it out."""
    if (
        "social" not in tags
        or game.keeps_secrets(tags)
        or not (target := game.get(EdgesAndEssence, named(tags, "target")))
    ):
        return None
    if target.attitude == "receptive":
        return "charming-chatter"
    return "awkward-moment" if target.attitude == "unreceptive" and "con" in tags else None


@TRICKS.on(SECRET_DICE)
def _might_charm(game: Game, character: Character, tags: Set[str]) -> bool:
    chatters = "social" in tags and has(game, character, "charming-chatter")
    return chatters or ("con" in tags and has(game, character, "awkward-moment"))


@TRICKS.on(SOURCES)
def _passive(game: Game, character: Character, tags: set[str]) -> Iterator[Source]:
    if (id := _charm(game, tags)) and has(game, character, id):
        yield Effect(LISTED[id].name, (Modifier(supplement=character.attributes["presence"]),))
    if tags >= {"witnessed", "knowledge"} and has(game, character, "i-remember-everything"):
        yield Effect("I Remember Everything", (Modifier(supplement=character.attributes["knowledge"]),))

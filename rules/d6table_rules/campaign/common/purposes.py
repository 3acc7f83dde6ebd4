"""What a roll is for and what family it belongs to, as tags that the modules' entries can match."""

from collections.abc import Iterable

from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.catalog.modifiers import Source
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.pools import SOURCES, pool_for
from d6table_rules.checks.context import CONTEXT_NAMED, InContext, checked, manner, tags_of
from d6table_rules.checks.reporting import RollResult
from d6table_rules.checks.second_chances import ForCheck, meant_check, revise
from d6table_rules.dice.counting import scoring_of
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.targets import LOWEST, Chains, roll_chains
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS
from d6table_rules.engine.rule import ANY_MODULE, rule
from d6table_rules.model.pending import Context
from d6table_rules.model.records import Character, LastCheck
from d6table_rules.values.bounded import title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden

ATHLETICS = frozenset({"running", "acrobatics", "climbing", "jumping", "swimming"})
COMBAT = frozenset({"attack", "reaction", "dodge"})
FOR_THE_GM = ("relevant-expertise",)
PURPOSES = {
    id: title(id)
    for id in (
        *("advance-pay", "ask-help", "avoid-first-attack", "concentration", "contact", "crowd-info", "disguise"),
        *("employer", "fear", "intimidate", "launder", "lay-low", "lie", "lore", "magic", "perks", "secrets"),
        *("spot-arms", "underwater-build", "underworld", "witnessed", *FOR_THE_GM),
    )
}
HARMS = ("ballistic", "electric", "magic", "mind-magic", "poison", "drug", "gas", "disease")


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    purposes = {id: name for id, name in PURPOSES.items() if game.is_gm or id not in FOR_THE_GM}
    return {"purposes": purposes, "harms": {id: title(id) for id in HARMS}}


@SHARED.on(CONTEXT_NAMED)
def _check_purposes(game: Game, context: Context) -> None:
    for purpose in context.purposes:
        look_up(PURPOSES, purpose, "purpose")
        if purpose in FOR_THE_GM and not game.is_gm:
            raise Forbidden(f"Only the GM marks a roll as {title(purpose)}, by asking for it or by correcting it.")


@SHARED.on(SOURCES)
def _add_family_tags(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "presence" in tags and "skill" in tags:
        tags.add("social")
        if "con:disguise" in tags:
            tags.add("disguise")
    elif not COMBAT.isdisjoint(tags):
        tags.add("combat")
    elif not ATHLETICS.isdisjoint(tags):
        tags.add("athletics")
    return ()


class Correct(ForCheck, kw_only=True):
    context: InContext


def correctable(
    game: Game, character: Character, id: str | None = None, revision: int | None = None
) -> LastCheck | None:
    check = meant_check(game, character, id, revision)
    return check if check and check.throw and check.skill else None


def _resized(chains: Chains, change: int, dice: Dice, tn: int | None) -> tuple[Chains, Chains]:
    """Add or remove dice. Returns all the dice, and those that were added."""
    if change <= 0:
        return chains[: max(len(chains) + change, 0)], ()
    gained = roll_chains(dice, change) if tn else tuple(zip(dice.roll(change)))
    return chains + gained, gained


@rule("roll.correct", "gm", module=ANY_MODULE, timeless=True)
def correct(game: Game, args: Correct) -> RollResult:
    """Give an open check the context it should have had. Dice it gains are rolled, and those it loses are the last."""
    character = game.find(Character, args.character)
    check = correctable(game, character, args.check, args.revision)
    if not check or not (throw := check.throw):
        raise AgainstRules(f"{character.name} has no open check of a skill or an attribute to correct.")
    checked(game, args.context)
    context = replace(args.context, target=check.rival) if check.rival else args.context
    tags = manner(opposed=not throw.tn and check.difficulty is None, unseen=check.audience is not None)
    if throw.tn:
        tags.append("tn")
    old, new = (pool_for(game, character, check.skill, *tags, *tags_of(each)) for each in (check.context, context))

    dice, harder = game.dice(character, secret=check.audience is not None), new.added_difficulty - old.added_difficulty
    regular, gained = _resized(throw.regular, new.dice - old.dice, dice, throw.tn)
    supplement, helping = _resized(throw.supplement, new.supplement - old.supplement, dice, throw.tn)
    throw = replace(throw, regular=regular, supplement=supplement, tn=throw.tn and max(throw.tn + harder, LOWEST))
    difficulty = check.difficulty and max(check.difficulty + harder, 1)
    check = replace(check, throw=throw, successes=throw.successes, difficulty=difficulty, context=context)

    new_dice = Throw(gained, supplement=helping, tn=throw.tn)
    facts = game.record_scored("correction", dice, new_dice.faces, scoring_of(new_dice, throw), throw.added)
    facts["successes"], facts["modifiers"] = check.successes, new.modifiers
    return revise(game, character, check, "result", "has the roll corrected", facts)

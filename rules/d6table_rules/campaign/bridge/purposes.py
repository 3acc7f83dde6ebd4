"""What a roll is for and what family it belongs to, as tags that the modules' entries can match."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6table_rules.campaign.bridge.shared import SHARED
from d6table_rules.catalog import look_up
from d6table_rules.characters.pools import SOURCES, pool_for
from d6table_rules.checks.context import CONTEXT_NAMED, InContext, checked, tags_of
from d6table_rules.checks.plain import revise
from d6table_rules.dice.check import score
from d6table_rules.dice.targets import LOWEST, roll_chains
from d6table_rules.game import Game
from d6table_rules.log import Facts
from d6table_rules.modifiers import Source
from d6table_rules.modules import LISTS
from d6table_rules.pending import Context
from d6table_rules.records import Character, LastCheck
from d6table_rules.refusal import AgainstRules, Forbidden
from d6table_rules.rule import ForCharacter, Result
from d6table_rules.values import title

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
def _known(game: Game, context: Context) -> None:
    for purpose in context.purposes:
        look_up(PURPOSES, purpose, "purpose")
        if purpose in FOR_THE_GM and not game.is_gm:
            raise Forbidden(f"Only the GM marks a roll as {purpose!r}, by asking for it or by correcting it.")


@SHARED.on(SOURCES)
def _families(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "presence" in tags and "skill" in tags:
        tags.add("social")
        if "con:disguise" in tags:
            tags.add("disguise")
    elif not COMBAT.isdisjoint(tags):
        tags.add("combat")
    elif not ATHLETICS.isdisjoint(tags):
        tags.add("athletics")
    return ()


class Correct(ForCharacter, kw_only=True):
    context: InContext


@SHARED.rule("roll.correct", "gm")
def correct(game: Game, args: Correct) -> Result:
    """Give an open check the context it should have had. Dice it gains are rolled, and those it loses are the last."""
    character = game.find(Character, args.character)
    check = game.get(LastCheck, character.id)
    if not check or not (throw := check.throw) or not check.skill:
        raise AgainstRules(f"{character.name} has no open check of a skill or an attribute to correct.")
    kind = ["tn"] if throw.tn else ["opposed"] * (check.difficulty is None)
    old, new = (
        pool_for(game, character, check.skill, *kind, *tags)
        for tags in (tags_of(check.context), checked(game, args.context))
    )
    more = new.dice - old.dice
    harder = sum(each.difficulty for each in new.modifiers) - sum(each.difficulty for each in old.modifiers)
    dice = game.dice(character, secret=check.audience is not None)

    def rolled(count: int) -> tuple[tuple[int, ...], ...]:
        return roll_chains(dice, count) if throw.tn else tuple(zip(dice.roll(count)))

    gained, helping = rolled(max(more, 0)), rolled(max(new.supplement - old.supplement, 0))
    amended = replace(
        throw,
        regular=throw.regular[: max(len(throw.regular) + more, 0)] + gained,
        supplement=throw.supplement[: max(len(throw.supplement) + new.supplement - old.supplement, 0)] + helping,
        tn=throw.tn and max(throw.tn + harder, LOWEST),
    )
    difficulty = check.difficulty and max(check.difficulty + harder, 1)
    check = game.update(check, throw=amended, successes=amended.successes, difficulty=difficulty, context=args.context)
    faces = tuple(face for chain in gained + helping for face in chain)
    facts = Facts(faces=faces, regular=len(faces), successes=check.successes, modifiers=new.modifiers)
    facts.update(Facts(tn=amended.tn) if amended.tn else Facts(scores=tuple(score(faces))))
    return revise(game, character, check, "result", "has the roll corrected", facts)

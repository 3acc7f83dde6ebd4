"""Leaves in a draft only what a player knows of those they attack, with stated guesses for the rest."""

from d6table_rules.characters.wounds import threshold
from d6table_rules.combat.attack import Attack
from d6table_rules.combat.damage import exposed, occupant
from d6table_rules.combat.distances import around, share_place
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import pages_of
from d6table_rules.model.records import Character, Cover, Landmate, Tally, Thing
from d6table_rules.values.bounded import ATTRIBUTES, DiceCount, MaxPoints, Points
from d6table_rules.values.copies import replace

TYPICAL_POINTS, TYPICAL_DICE = 40, 3


class GuessedAttack(Attack, kw_only=True):
    armor_value: Points = 0
    """A guess at the target's, used when the asker cannot see it."""
    max_points: MaxPoints = TYPICAL_POINTS
    """The same for its full Body Points or Hit Points."""
    strength: DiceCount = TYPICAL_DICE
    """The same for its Strength, where the table soaks damage with it."""
    cover_armor_value: Points = 0
    """The same for the Armor Value of the cover that it is behind."""


def _stand_in(game: Game, character: Character, armor_value: int, max_points: int) -> dict[str, int]:
    """Rebuild a character from what anyone can see of them, and return the guesses that fill the gaps.

    Their size is plain to all, as is a Dodge they have rolled. Nobody can tell that they will react.
    """
    guessed = {"armor_value": armor_value}
    if character.npc:
        guessed |= {"max_body_points": max_points, "body_points": threshold(max_points, character.wound_state)}
    seen = Character(
        id=character.id,
        name=game.name(character),
        attributes=dict.fromkeys(ATTRIBUTES, TYPICAL_DICE),
        armor_value=armor_value,
        body_points=guessed.get("body_points", character.body_points),
        max_body_points=guessed.get("max_body_points", character.max_body_points),
        wound_state=character.wound_state,
        conditions={
            id: replace(each, modifiers=()) if character.npc else each for id, each in character.conditions.items()
        },
        scale=character.scale,
        landmate=character.landmate,
        held_by=character.held_by,
        tally=character.tally and Tally(dodge=character.tally.dodge),
        reactions="never",
    )
    for page in pages_of(game, character):
        game.remove(page)
    game.put(seen)
    return guessed


def _part_from_the_unseen(game: Game, thing: Thing) -> None:
    """A suit whose pilot is hidden looks empty, and a pilot whose suit is hidden looks to be on foot."""
    outer, inner = exposed(game, thing), occupant(game, thing)
    if inner and type(outer) is Landmate and not (game.sees(inner) and game.sees(outer)):
        outer.pilot = inner.landmate = None
        share_place(game, outer, inner)


def _others(game: Game, target: Thing, args: Attack) -> list[Thing]:
    """Everyone else whom the attack might touch."""
    named = [game.find(Thing, id) for id in (*args.also, *args.bystanders, *args.nearby)]
    return named + [thing for thing, _ in around(game, target)] if args.weapon in game.catalog.gear else named


def _guess_target(game: Game, target: Thing, args: GuessedAttack) -> dict[str, int]:
    outer, inner = exposed(game, target), occupant(game, target)
    known, guessed = game.commands(outer), {}
    if inner and not game.commands(inner):
        figures = (args.armor_value, args.max_points) if inner is outer else (0, TYPICAL_POINTS)
        guessed = _stand_in(game, inner, *figures)
        if game.options.strength_soak:
            guessed["strength"] = args.strength
    if not known and inner is not outer:
        guessed["armor_value"] = outer.armor_value = args.armor_value
        if type(outer) is Landmate and outer.concealed:
            full = guessed["max_hit_points"] = outer.max_hit_points = args.max_points
            guessed["hit_points"] = outer.hit_points = full if outer.status == "operational" else 0
            outer.thresholds = full * 3 // 4, full // 2, full // 4
    return guessed


def forget_secrets(game: Game, args: GuessedAttack) -> dict[str, int]:
    """Returns the guesses that stand for the secrets of the target and its cover."""
    target = game.find(Thing, args.target)
    if game.is_gm:
        return {}
    _part_from_the_unseen(game, target)
    others = _others(game, target, args)
    for thing in others:
        _part_from_the_unseen(game, thing)
    for thing in others:
        person = occupant(game, thing)
        if person and person is not occupant(game, target) and game.sees(person) and not game.commands(person):
            _stand_in(game, person, 0, TYPICAL_POINTS)
    guessed = _guess_target(game, target, args)
    if args.behind is not None and not game.commands(cover := game.find(Cover, args.behind)):
        guessed["cover_armor_value"] = cover.armor_value = args.cover_armor_value
    return guessed

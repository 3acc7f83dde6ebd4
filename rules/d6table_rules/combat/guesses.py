"""Leaves in a draft only what a player knows of those they attack, with stated guesses for the rest."""

from d6table_rules.characters.wounds import threshold
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.damage import exposed, occupant
from d6table_rules.combat.distances import around, share_place
from d6table_rules.engine.game import Game
from d6table_rules.engine.projection import forget_unknown
from d6table_rules.engine.viewer import has_secret_figures
from d6table_rules.maps.positions import on_map
from d6table_rules.model.records import Character, Cover, Landmate, Thing
from d6table_rules.values.bounded import ATTRIBUTES, DiceCount, MaxPoints, Points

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


def _guess_character(game: Game, character: Character, armor_value: int, max_points: int) -> dict[str, int]:
    """Replace what the sender does not know of a character with guesses, and return those.

    Nobody can tell whether they will react, so the odds assume that they will not.
    """
    forget_unknown(game, character)
    character.attributes, character.reactions = dict.fromkeys(ATTRIBUTES, TYPICAL_DICE), "never"
    character.armor_value = armor_value
    # With no player, the rules never stop to ask them anything.
    character.owners = ()
    guessed = {"armor_value": armor_value}
    if has_secret_figures(character):
        guessed["max_body_points"] = character.max_body_points = max_points
        guessed["body_points"] = character.body_points = threshold(max_points, character.wound_state)
    return guessed


def _guess_object(game: Game, thing: Thing, armor_value: int, max_points: int) -> dict[str, int]:
    """The same for a landmate or a piece of cover."""
    forget_unknown(game, thing)
    thing.armor_value = armor_value
    guessed = {"armor_value": armor_value}
    if type(thing) is Landmate and has_secret_figures(thing):
        guessed["max_hit_points"] = thing.max_hit_points = max_points
        guessed["hit_points"] = thing.hit_points = max_points if thing.status == "operational" else 0
        thing.thresholds = max_points * 3 // 4, max_points // 2, max_points // 4
    return guessed


def _separate_if_unseen(game: Game, thing: Thing) -> None:
    """A suit whose pilot is hidden looks empty, and a pilot whose suit is hidden looks to be on foot."""
    outer, inner = exposed(game, thing), occupant(game, thing)
    if inner and type(outer) is Landmate and not (game.sees(inner) and game.sees(outer)):
        outer.pilot = inner.landmate = None
        share_place(game, outer, inner)


def _others(game: Game, target: Thing | None, args: Attack) -> list[Thing]:
    """Everyone else whom the attack might touch."""
    others = [game.find(Thing, id) for id in (*args.also, *args.bystanders, *args.nearby)]
    grenade = game.catalog.gear.get(args.weapon)
    if target and grenade and grenade.blast:
        others += (thing for thing, _ in around(game, target, grenade.blast[-1].metres))
    return others + on_map(game) if grenade or args.mode == "spray" else others


def guess_target(game: Game, target: Thing, args: GuessedAttack) -> dict[str, int]:
    _separate_if_unseen(game, target)
    outer, inner = exposed(game, target), occupant(game, target)
    known, guessed = game.commands(outer), {}
    if inner and not game.commands(inner):
        figures = (args.armor_value, args.max_points) if inner is outer else (0, TYPICAL_POINTS)
        guessed = _guess_character(game, inner, *figures)
        if game.options.strength_soak:
            guessed["strength"] = args.strength
    if not known and inner is not outer:
        guessed |= _guess_object(game, outer, args.armor_value, args.max_points)
    return guessed


def forget_secrets(game: Game, args: GuessedAttack) -> dict[str, int]:
    """Returns the guesses that stand for the secrets of the target."""
    target = None if args.target is None else game.find(Thing, args.target)
    if game.is_gm:
        return {}
    if target:
        _separate_if_unseen(game, target)
    others = _others(game, target, args)
    for thing in others:
        _separate_if_unseen(game, thing)
    for thing in others:
        person = occupant(game, thing)
        if person and person is not occupant(game, target) and game.sees(person) and not game.commands(person):
            _guess_character(game, person, 0, TYPICAL_POINTS)
    return guess_target(game, target, args) if target else {}


def guess_cover(game: Game, cover: Cover, args: GuessedAttack) -> dict[str, int]:
    if game.commands(cover):
        return {}
    _guess_object(game, cover, args.cover_armor_value, cover.max_body_points)
    return {"cover_armor_value": args.cover_armor_value}

"""Everything about a character that can modify a roll, gathered for the resolver."""

from operator import attrgetter
from typing import NamedTuple

from d6table_rules.catalog.entries import Armor, LandmateModel
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.caches import Cache, may_cache
from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, Condition, Landmate
from d6table_rules.values.bounded import title

WOUND_PENALTY = {"wounded": 1, "seriously-wounded": 2, "mortally-wounded": 3, "dying": 3, "dead": 3}
MISSED = "missed-treatments"
NO_PAIN = "ignores-wounds", "painless"
LONE_LEG = Effect("A lone cyberleg", (Modifier(when=("dexterity+movement",), dice=-1),))
HARDER_CHECKS = Effect("Harder checks", (Modifier(unless=("opposed", "tn"), difficulty=1),))
make_up = attrgetter("type", "attributes", "skills", "traits", "implants", "parts")
"""What seldom changes in play, of all that a character's pools depend on."""


class Circumstances(NamedTuple):
    sources: tuple[Source, ...]
    """Those that have modifiers."""
    tags: frozenset[str]
    """`has-<id>` for each trait, condition, implant, fitting and piece of gear."""


_CIRCUMSTANCES: Cache[Circumstances] = Cache(1 << 18)


def suit_of(game: Game, character: Character) -> Landmate | None:
    """For reading only, on the terms of `Draft.peek`."""
    return game.peek(Landmate, character.landmate) if character.landmate else None


def suit_model(game: Game, character: Character) -> LandmateModel | None:
    suit = suit_of(game, character)
    return game.catalog.landmates[suit.model] if suit else None


def is_driving(game: Game, character: Character) -> bool:
    model = suit_model(game, character)
    return bool(model and model.vehicle)


def worn(game: Game, character: Character) -> Armor | None:
    return game.catalog.armor[character.armor] if character.armor else None


def worn_value(character: Character) -> int:
    return character.armor_value - character.body_armor


def steps_down(points: int, thresholds: tuple[int, ...]) -> int:
    return sum(points <= threshold for threshold in thresholds)


def bearing_on_rolls(game: Game, character: Character) -> object:
    """All that a character's pools depend on while no module is on, as the inputs for a `Cache`."""
    suit = suit_of(game, character)
    armor, options, conditions = worn(game, character), game.peek_options(), character.conditions
    return (
        make_up(character),
        [*character.gear],
        character.armor,
        character.wound_state,
        character.used.get(MISSED),
        conditions and [(id, each.name, each.modifiers, _holds(game, each)) for id, each in conditions.items()],
        armor and armor.thresholds and steps_down(worn_value(character), armor.thresholds),
        suit and (suit.model, steps_down(suit.hit_points, suit.thresholds)),
        options.harder_checks,
        options.implant_failures,
    )


def used_on_rolls(character: Character) -> dict[str, int]:
    """Those of their counts that change a roll."""
    return {MISSED: character.used[MISSED]} if MISSED in character.used else {}


def _holds(game: Game, condition: Condition) -> bool:
    begun = not condition.since or condition.since <= game.now
    return begun and (not condition.module or condition.module in game.modules)


def circumstances(game: Game, character: Character) -> Circumstances:
    if not may_cache(game):
        return _gather(game, character)
    return _CIRCUMSTANCES.get(game, bearing_on_rolls(game, character), lambda: _gather(game, character))


def _gather(game: Game, character: Character) -> Circumstances:
    catalog = game.catalog
    exceptions = qualities(game, character)
    sources: list[Source] = [catalog.types[character.type], *_wounds(character)]
    has = [*character.traits, *character.gear]
    for id, level in character.traits.items():
        trait = catalog.traits[id]
        sources.append(Effect(trait.name, trait.at(level).modifiers))
    sources += [catalog.gear[id] for id in character.gear if id in catalog.gear]

    for id, condition in character.conditions.items():
        if _holds(game, condition) and not (id == "afraid" and "unfeeling" in exceptions):
            model = catalog.conditions.get(id)
            sources.append(Effect(condition.name, condition.modifiers + (model.modifiers if model else ())))
            has.append(id)

    fitted = [implant.model for implant in character.implants.values() if not implant.disabled]
    if armor := worn(game, character):
        sources += (
            [armor, *_damaged(armor.name, worn_value(character), armor.thresholds)] if armor.thresholds else [armor]
        )
        fitted += armor.fittings
    if suit := suit_of(game, character):
        landmate = catalog.landmates[suit.model]
        sources += landmate, *_damaged(landmate.name, suit.hit_points, suit.thresholds)
        fitted += landmate.fittings
    sources += [catalog.implants[id] for id in dict.fromkeys(fitted) if id in catalog.implants]

    for part in character.parts.values():
        has.append(part.model)
        if (jump := part.ratings.get("jump")) and not part.disabled and not suit:
            sources.append(Effect(title(part.model), (Modifier(when=("jumping",), dice=jump),)))
    if character.parts and sum(part.model == "cyber-leg" for part in character.parts.values()) == 1:
        sources.append(LONE_LEG)
    if game.peek_options().harder_checks:
        sources.append(HARDER_CHECKS)

    tags = {f"has-{id}" for id in has + fitted}
    if suit:
        tags.add("piloting")
    if "painless" in exceptions:
        tags.add("painless")
    return Circumstances(tuple([each for each in sources if each.modifiers]), frozenset(tags))


def _wounds(character: Character) -> list[Effect]:
    """Only the worst of a stun and a wound counts."""
    found = []
    if penalty := WOUND_PENALTY.get(character.wound_state):
        found.append(Effect(title(character.wound_state), (Modifier(unless=NO_PAIN, dice=-penalty),)))
    elif "stun" in character.conditions:
        found.append(Effect("Stun", (Modifier(unless=NO_PAIN, dice=-1),)))
    if missed := character.used.get(MISSED):
        found.append(Effect("Missed treatments", (Modifier(when=("roll", "strength-damage"), dice=-missed),)))
    return found


def _damaged(name: str, points: int, thresholds: tuple[int, ...]) -> list[Effect]:
    steps = steps_down(points, thresholds)
    return [Effect(f"Damaged {name}", (Modifier(unless=("ignores-wounds",), dice=-steps),))] if steps else []

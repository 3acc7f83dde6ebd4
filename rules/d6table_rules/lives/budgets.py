"""The creation rules. Every broken one is reported at once."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from d6table_rules.catalog import look_up
from d6table_rules.characters.pools import listing, skill_name
from d6table_rules.game import Game
from d6table_rules.gear.cybernetics import start_with, starting_limb
from d6table_rules.listings import Build, CharacterType
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Refusal
from d6table_rules.values import ATTRIBUTES, PHYSICAL, Attribute, title

SKILL_LIMIT, SPECIALISATION_LIMIT = 6, 7
SPECIALISATION_DICE_A_SKILL_DIE = 2
KNOWN_AT_THE_ATTRIBUTE = 3


def attribute_limit(kind: CharacterType, attribute: Attribute, attributes: dict[Attribute, int]) -> int:
    limit = kind.physical_limit if attribute in PHYSICAL else kind.mental_limit
    another_is_over = any(dice > limit for each, dice in attributes.items() if each != attribute)
    return limit if another_is_over else max(limit, kind.exceptional_limit)


def strike_unknown(game: Game, build: Build) -> tuple[list[str], Build]:
    """Take out mistyped skills and traits, so that they are listed with the other problems and do not hide them."""
    problems, skills, traits = [], dict(build.skills), dict(build.traits)
    for chosen in (skills, traits):
        for id in list(chosen):
            try:
                listing(game, id) if chosen is skills else look_up(game.catalog.traits, id, "trait")
            except Refusal as unknown:
                problems.append(str(unknown).removesuffix("."))
                del chosen[id]
    return problems, replace(build, skills=skills, traits=traits)


def broken_rules(game: Game, build: Build, fewer_skill_dice: int = 0) -> list[str]:
    kind = look_up(game.catalog.types, build.type or "human", "character type")
    kind = replace(kind, skill_dice=max(kind.skill_dice - fewer_skill_dice, 0))
    return [
        *_attributes(kind, build),
        *_skills(game, kind, build),
        *_traits(game, kind, build),
        *_moves(game, build),
        *_implants(game, kind, build),
        *misfits(game, kind, build),
    ]


def _attributes(kind: CharacterType, build: Build) -> Iterator[str]:
    if (spent := sum(build.attributes.values())) != kind.attribute_dice:
        yield f"a {kind.name.lower()} has {kind.attribute_dice} attribute dice, not {spent}"
    for attribute in ATTRIBUTES:
        dice, limit = build.attributes.get(attribute, 0), attribute_limit(kind, attribute, build.attributes)
        if not 1 <= dice <= limit:
            yield f"{title(attribute)} must be 1D to {limit}D, not {dice}D"


def _skills(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    # In halves of a skill die, which is what a specialisation die costs.
    halves = combat_halves = 0
    known: Counter[str] = Counter()
    for id, dice in build.skills.items():
        base, _, specialisation = id.partition(":")
        if not (skill := listing(game, base)):
            yield f"{title(base)} is an attribute, not a skill"
            continue
        if specialisation and not skill.specialisations:
            yield f"{skill.name} has no specialisations"
        name, floor = skill_name(id, skill), 0 if skill.advanced else build.attributes.get(skill.attribute, 0)
        if specialisation:
            floor = max(build.skills.get(base, floor), skill.innate.get(specialisation, 0))
        limit = SPECIALISATION_LIMIT if specialisation else SKILL_LIMIT
        if dice < floor + (bool(specialisation) or skill.advanced):
            yield f"{name} starts from {floor}D, so {dice}D is too low"
        if dice > max(limit, floor):
            yield f"{name} may start at {limit}D at most, not {dice}D"
        if skill.advanced and specialisation and base not in build.skills:
            yield f"{name} needs a die in {skill.name}"
        if skill.needs_implant and not (build.implants or kind.body):
            yield f"{name} needs an implant"
        for needed, least in skill.prerequisites.items():
            if build.skills.get(needed, 0) < least:
                yield f"{name} needs {title(needed)} {least}D"
        cost = max(dice - floor, 0) * (1 if specialisation else SPECIALISATION_DICE_A_SKILL_DIE)
        halves, combat_halves = halves + cost, combat_halves + cost * skill.combat
        known[skill.attribute] += dice == floor and not (specialisation or skill.advanced)
    if (spent := halves / SPECIALISATION_DICE_A_SKILL_DIE) > kind.skill_dice:
        yield f"a {kind.name.lower()} has {kind.skill_dice} skill dice, not {spent:g}"
    for_combat = kind.skill_dice - kind.non_combat_dice
    if kind.non_combat_dice and combat_halves > for_combat * SPECIALISATION_DICE_A_SKILL_DIE:
        yield f"at least {kind.non_combat_dice} of a {kind.name.lower()}'s skill dice go to skills other than combat"
    for attribute, count in known.items():
        if count > KNOWN_AT_THE_ATTRIBUTE:
            yield f"at most {KNOWN_AT_THE_ATTRIBUTE} {title(attribute)} skills are known at the attribute, not {count}"


def _traits(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    advantages, drawbacks = [], 0
    for id, level in build.traits.items():
        trait = look_up(game.catalog.traits, id, "trait")
        if level > trait.level and not trait.level_2:
            yield f"{trait.name} has no level {level}"
        if trait.advantage:
            advantages.append(max(level, trait.level))
        else:
            drawbacks += max(level, trait.level)
    free = kind.advantages - len(build.implants) * kind.implants_for_advantages
    if free < 0:
        yield f"a {kind.name.lower()} starts with at most {kind.advantages} implants"
        free = 0
    if len(advantages) > free + 1:
        yield f"this character has {free} free advantages and may buy one more, which is not {len(advantages)}"
    elif len(advantages) > free and drawbacks < min(advantages):
        yield f"an advantage beyond the {free} free ones takes disadvantages of its level"


def _moves(game: Game, build: Build) -> Iterator[str]:
    moves = {look_up(game.catalog.moves, id, "move").name for id in build.moves}
    if len(moves) > (dice := build.skills.get("martial-arts", 0)):
        yield f"Martial Arts {dice}D gives {dice} moves, not {len(moves)}"


def _implants(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    if kind.implants_for_advantages:
        return
    chosen = Counter(
        "limb" if starting_limb(game, id) else look_up(game.catalog.implants, id, "implant").kind
        for id in build.implants
    )
    allowed: dict[str, int] = dict(kind.options.items())
    for each, count in chosen.items():
        if count > allowed.get(each, 0):
            yield f"a {kind.name.lower()} starts with {allowed.get(each, 0)} {each} options, not {count}"


def misfits(game: Game, kind: CharacterType, build: Build) -> list[str]:
    """Why starting implants do not fit, found by trying them on a stand-in."""
    restore, found = game.savepoint(), []
    attributes = {each: build.attributes.get(each, 1) for each in ATTRIBUTES}
    stand_in = Character(id="", name="the character", attributes=attributes, body_points=1, max_body_points=1)
    for install in start_with(game, game.put(stand_in), kind, build.implants, {}):
        try:
            install()
        except AgainstRules as refusal:
            text = str(refusal).rstrip(".")
            found.append(text[0].lower() + text[1:])
    restore()
    return found

"""The creation rules. Every broken one is reported at once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from d6table_rules.catalog.entries import Build, CharacterType, Skill
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.pools import listing, skill_name
from d6table_rules.engine.game import Game
from d6table_rules.gear.cybernetics import start_with
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import ATTRIBUTES, PHYSICAL, Attribute, Value, counted, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Refusal

SKILL_LIMIT, SPECIALISATION_LIMIT = 6, 7
SPECIALISATION_DICE_A_SKILL_DIE = 2
KNOWN_AT_THE_ATTRIBUTE = 3


class Budget(Value):
    name: str
    left: float
    of: int


def type_of(game: Game, build: Build, fewer_skill_dice: int = 0) -> CharacterType:
    kind = look_up(game.catalog.types, build.type or "human", "character type")
    return replace(kind, skill_dice=max(kind.skill_dice - fewer_skill_dice, 0))


def skill_floor(game: Game, build: Build, id: str) -> int:
    """The dice that a skill or a specialisation has before any are put into it."""
    base, _, specialisation = id.partition(":")
    if not (skill := game.catalog.skills.get(base)):
        return 0
    floor = 0 if skill.advanced else build.attributes.get(skill.attribute, 0)
    return max(build.skills.get(base, floor), skill.innate.get(specialisation, 0)) if specialisation else floor


def least_spent(id: str, skill: Skill) -> int:
    """Only a plain skill can be known for nothing."""
    return int(":" in id or skill.advanced)


def with_skill_dice(game: Game, build: Build, spent: dict[str, int]) -> Build:
    """The build with these skills and no others. Sorted, a skill comes before the specialisations that rest on it."""
    build = replace(build, skills={})
    for id in sorted(spent):
        build = replace(build, skills={**build.skills, id: skill_floor(game, build, id) + spent[id]})
    return build


def attribute_limit(kind: CharacterType, attribute: Attribute, attributes: Mapping[Attribute, int]) -> int:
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


def broken_rules(game: Game, kind: CharacterType, build: Build) -> list[str]:
    return [
        *_attributes(kind, build),
        *_skills(game, kind, build),
        *_traits(game, kind, build),
        *_moves(game, build),
        *_implant_choices(game, kind, build),
        *misfits(game, kind, build),
    ]


def budgets(game: Game, kind: CharacterType, build: Build) -> list[Budget]:
    return [
        Budget("Attribute dice", kind.attribute_dice - sum(build.attributes.values()), kind.attribute_dice),
        Budget("Skill dice", kind.skill_dice - _skill_cost(game, build, build.skills), kind.skill_dice),
        Budget("Free advantages", _places_left(game, kind, build), kind.advantages),
    ]


def kit_budgets(game: Game, kind: CharacterType, build: Build) -> list[Budget]:
    """Those that only some characters have."""
    found = []
    if (moves := most_moves(build)) or build.moves:
        found.append(Budget("Moves", moves - len(set(build.moves)), moves))
    chosen = _implant_kinds(game, build)
    return found + [Budget(f"{title(each)} options", most - chosen[each], most) for each, most in kind.options.items()]


def unspent(game: Game, kind: CharacterType, build: Build) -> list[str]:
    return [
        f"{each.name}: {each.left:g} of {each.of} unspent, which will be lost."
        for each in budgets(game, kind, build) + kit_budgets(game, kind, build)
        if each.left > 0
    ]


def _attributes(kind: CharacterType, build: Build) -> Iterator[str]:
    if (spent := sum(build.attributes.values())) != kind.attribute_dice:
        yield f"a {kind.name.lower()} has {kind.attribute_dice} attribute dice, not {spent}"
    for attribute in ATTRIBUTES:
        dice, limit = build.attributes.get(attribute, 0), attribute_limit(kind, attribute, build.attributes)
        if not 1 <= dice <= limit:
            yield f"{title(attribute)} must be 1D to {limit}D, not {dice}D"


def _skill_cost(game: Game, build: Build, ids: Iterable[str]) -> float:
    return sum(
        max(build.skills[id] - skill_floor(game, build, id), 0) / (SPECIALISATION_DICE_A_SKILL_DIE if ":" in id else 1)
        for id in ids
        if id not in ATTRIBUTES
    )


def _skills(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    combat = []
    known: Counter[str] = Counter()
    for id, dice in build.skills.items():
        base, _, specialisation = id.partition(":")
        if not (skill := listing(game, base)):
            yield f"{title(base)} is an attribute, not a skill"
            continue
        if specialisation and not skill.specialisations:
            yield f"{skill.name} has no specialisations"
        name, floor = skill_name(id, skill), skill_floor(game, build, id)
        limit = SPECIALISATION_LIMIT if specialisation else SKILL_LIMIT
        if dice < floor + least_spent(id, skill):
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
        if skill.combat:
            combat.append(id)
        known[skill.attribute] += dice == floor and not (specialisation or skill.advanced)
    if (spent := _skill_cost(game, build, build.skills)) > kind.skill_dice:
        yield f"a {kind.name.lower()} has {kind.skill_dice} skill dice, not {spent:g}"
    if kind.non_combat_dice and _skill_cost(game, build, combat) > kind.skill_dice - kind.non_combat_dice:
        yield f"at least {kind.non_combat_dice} of a {kind.name.lower()}'s skill dice go to skills other than combat"
    for attribute, count in known.items():
        if count > KNOWN_AT_THE_ATTRIBUTE:
            yield f"at most {KNOWN_AT_THE_ATTRIBUTE} {title(attribute)} skills are known at the attribute, not {count}"


def _levels(game: Game, build: Build, *, advantage: bool) -> list[int]:
    traits = ((game.catalog.traits[id], level) for id, level in build.traits.items())
    return [max(level, trait.level) for trait, level in traits if trait.advantage == advantage]


def _free_places(kind: CharacterType, build: Build) -> int:
    return kind.advantages - len(build.implants) * kind.implants_for_advantages


def _places_left(game: Game, kind: CharacterType, build: Build) -> int:
    """An advantage fills one place for each level. When the places run out, disadvantages may pay for one more."""
    advantages, drawbacks = _levels(game, build, advantage=True), sum(_levels(game, build, advantage=False))
    left = _free_places(kind, build) - sum(advantages)
    bought = [left + level for level in advantages if level <= drawbacks]
    if left >= 0 or not bought:
        return left
    return min((each for each in bought if each >= 0), default=max(bought))


def _traits(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    for id, level in build.traits.items():
        trait = game.catalog.traits[id]
        if level > trait.level and not trait.level_2:
            yield f"{trait.name} has no level {level}"
    free, advantages = _free_places(kind, build), _levels(game, build, advantage=True)
    # Too many implants is reported by `_implant_choices`, and not again here.
    if _places_left(game, kind, build) >= min(free, 0):
        return
    free = max(free, 0)
    if sum(advantages) - max(advantages) > free:
        yield (
            f"these advantages fill {sum(advantages)} places, one for each level, and this character has {free} "
            "and may buy one more advantage"
        )
    else:
        yield f"an advantage beyond the {counted(free, 'free place')} takes disadvantages of its level"


def most_moves(build: Build) -> int:
    return build.skills.get("martial-arts", 0)


def _moves(game: Game, build: Build) -> Iterator[str]:
    moves = {id: look_up(game.catalog.moves, id, "move") for id in build.moves}
    if len(moves) > (dice := most_moves(build)):
        yield f"Martial Arts {dice}D gives {counted(dice, 'move')}, not {len(moves)}"


def _implant_kinds(game: Game, build: Build) -> Counter[str]:
    return Counter(game.catalog.implants[id].kind for id in build.implants if id in game.catalog.implants)


def _may_start_with(game: Game, kind: CharacterType, id: str) -> bool:
    packages = game.catalog.packages
    package = packages.get(id)
    if not kind.implants_for_advantages:
        return not package and game.catalog.implants[id].kind in kind.options
    if not kind.starting_implants:
        return not package or package.part not in (None, "full-body")
    return any(id == each or (each in packages and id in packages[each].implants) for each in kind.starting_implants)


def _implant_choices(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    catalog, who = game.catalog, f"a {kind.name.lower()}"
    for id in dict.fromkeys(build.implants):
        name = (catalog.packages.get(id) or look_up(catalog.implants, id, "implant")).name
        if not _may_start_with(game, kind, id):
            yield f"{who} cannot start with {name}"
        elif id in catalog.packages and not catalog.packages[id].part and build.implants.count(id) > 1:
            yield f"a second {name} would add nothing"
    if _free_places(kind, build) < 0:
        yield f"{who} starts with at most {counted(kind.advantages, 'implant')}, not {len(build.implants)}"
    chosen = _implant_kinds(game, build)
    for each, most in kind.options.items():
        if chosen[each] > most and not kind.implants_for_advantages:
            yield f"{who} starts with {counted(most, f'{each} option')}, not {chosen[each]}"


def implant_problems(game: Game, kind: CharacterType, build: Build) -> Iterator[str]:
    """The cheap checks come first, for a caller who stops at one."""
    yield from _implant_choices(game, kind, build)
    yield from misfits(game, kind, build)


def as_problem(refusal: Refusal) -> str:
    text = str(refusal).rstrip(".")
    return text[0].lower() + text[1:]


def misfits(game: Game, kind: CharacterType, build: Build) -> list[str]:
    """Why starting implants do not fit, found by trying them on a stand-in."""
    found = []
    attributes = {each: build.attributes.get(each, 1) for each in ATTRIBUTES}
    stand_in = Character(id="", name="the character", attributes=attributes, body_points=1, max_body_points=1)
    with game.dry_run():
        for install in start_with(game, game.put(stand_in), kind, build.implants, {}):
            try:
                install()
            except AgainstRules as refusal:
                found.append(as_problem(refusal))
    return found

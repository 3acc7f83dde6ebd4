"""How many dice a character rolls for something, and why."""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations

from d6table_rules.catalog.entries import Situation, Skill
from d6table_rules.catalog.modifiers import Effect, Modifier, Source, resolve
from d6table_rules.catalog.rulebook import look_up, suggestion
from d6table_rules.characters.sources import bearing_on_rolls, circumstances, suit_of, worn
from d6table_rules.engine.caches import Cache, may_cache
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character, Part
from d6table_rules.values.bounded import ATTRIBUTES, Attribute, Value, plain_id, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound

UNSKILLED = Effect("Unskilled", (Modifier(unless=("opposed",), difficulty=1), Modifier(when=("opposed",), dice=-1)))
SOURCES: Gather[[Character, set[str]], Source] = Gather()
"""Modifiers from modules for a roll with these tags. A handler may add tags, and must change nothing else."""
HELD_DOWN: Amend[Character, []] = Amend()
"""A copy of the character with any attributes that a module lowers for now. The copy is never stored."""
_POOLS: Cache[Pool] = Cache(1 << 22)

CORE_TAGS = frozenset({"unseen", "reaction", "enduring"})
"""The tags that a pool keeps even with every module off."""


def is_enduring(id: str) -> bool:
    """Whether the book lets a dying character make this roll."""
    return id in ("constitution", "endurance")


def _tags_to_keep(game: Game, tags: set[str]) -> frozenset[str]:
    return frozenset(tags) if game.modules else CORE_TAGS & tags


def skill_id(text: str) -> str:
    """`Pilot Landmate` and `pilot_landmate` mean `pilot-landmate`, and `Firearms: S.M.G.` means `firearms:s-m-g`."""
    base, *specialisation = text.split(":")
    return ":".join(["-".join(base.lower().replace("_", " ").split()), *map(plain_id, specialisation)])


def as_stored(character: Character, id: str) -> str:
    """The id that they hold a specialisation under. Older tables have `Pistol (heavy)` as `pistol--heavy`."""
    if ":" in id and id not in character.skills:
        for held in character.skills:
            if ("--" in held or held[-1] == "-") and _words(held) == _words(id):
                return held
    return id


def _words(id: str) -> list[str]:
    return id.replace("-", " ").split()


def listing(game: Game, id: str) -> Skill | None:
    """The skill behind a skill or specialisation id. An attribute has none."""
    if id in ATTRIBUTES:
        return None
    skills, (base, _, specialisation) = game.catalog.skills, id.partition(":")
    if base not in skills:
        raise NotFound(f"There is no skill or attribute {base!r}.{suggestion(base, (*skills, *ATTRIBUTES))}")
    if specialisation and not skills[base].specialisations:
        raise AgainstRules(f"{skills[base].name} has no specialisations.")
    return skills[base]


def attribute_of(id: str, skill: Skill | None) -> Attribute:
    return skill.attribute if skill else ATTRIBUTES[ATTRIBUTES.index(id)]


def skill_name(id: str, skill: Skill | None) -> str:
    specialisation = id.partition(":")[2]
    return (skill.name if skill else title(id)) + (f" ({title(specialisation)})" if specialisation else "")


def trained(character: Character, id: str, skill: Skill) -> int | None:
    """Total dice in a specialisation or else its skill, if they have either."""
    base, _, specialisation = id.partition(":")
    held = character.skills.get(id, character.skills.get(base))
    if held is not None and not skill.advanced:
        held += character.attributes[skill.attribute]
    return max(held or 0, skill.innate[specialisation]) if specialisation in skill.innate else held


def can_try(game: Game, character: Character, id: str) -> bool:
    skill = listing(game, id)
    return not skill or not skill.advanced or trained(character, id, skill) is not None


def own_dice(game: Game, character: Character, id: str) -> int:
    id, skill = as_stored(character, id), listing(game, id)
    dice = trained(character, id, skill) if skill else None
    return character.attributes[attribute_of(id, skill)] if dice is None else dice


def _best_trained(character: Character, id: str, skill: Skill) -> int | None:
    """The higher of a specialisation and its skill, since the skill may have been raised past it."""
    dice, base = trained(character, id, skill), id.partition(":")[0]
    return dice if dice is None or base == id else max(dice, trained(character, base, skill) or 0)


def best_dice(game: Game, character: Character, id: str) -> int:
    """The dice they would roll. That is more than `own_dice` if the skill has passed the specialisation."""
    id, skill = as_stored(character, id), listing(game, id)
    return (skill and _best_trained(character, id, skill)) or own_dice(game, character, id)


def dice_held_down(game: Game, character: Character, attribute: Attribute) -> int:
    return character.attributes[attribute] - HELD_DOWN.apply(game, character).attributes[attribute]


class Machine(Value):
    name: str
    dice: int
    is_limb: bool = False


def lent(game: Game, character: Character, attribute: str, limb: Part | None = None) -> Machine | None:
    """The landmate, armour or cyber-limb whose dice replace the character's own in this attribute."""
    if attribute not in ("strength", "dexterity"):
        return None
    suit = suit_of(game, character)
    if suit and not (model := game.catalog.landmates[suit.model]).vehicle:
        if attribute == "strength":
            return Machine(model.name, model.strength)
        piloting = f"{model.skill}:{suit.model}" if game.catalog.skills[model.skill].specialisations else model.skill
        return Machine(model.name, best_dice(game, character, piloting) + model.dexterity)
    armor = worn(game, character) if attribute == "strength" else None
    if armor and armor.strength > character.attributes["strength"]:
        return Machine(armor.name, armor.strength)
    if limb:
        return Machine(
            title(limb.model), limb.ratings.get("strength" if attribute == "strength" else "dexterity", 0), True
        )
    return None


def effective(game: Game, character: Character, attribute: Attribute, limb: Part | None = None) -> int:
    machine = lent(game, character, attribute, limb)
    return machine.dice if machine else character.attributes[attribute]


def working_limb(character: Character, id: str | None) -> Part | None:
    if id is None:
        return None
    part = character.parts.get(id)
    if not part or part.model == "full-body":
        raise NotFound(f"{character.name} has no such cyber-limb.")
    if part.disabled:
        raise AgainstRules(f"The {title(part.model).lower()} has failed and must be repaired first.")
    return part


def situations(game: Game, ids: Iterable[str]) -> list[Situation]:
    found = [look_up(game.catalog.situations, id, "situation") for id in dict.fromkeys(ids)]
    for first, second in combinations(found, 2):
        if first.group and first.group == second.group:
            raise Invalid(f"{first.name} and {second.name} cannot both hold. Choose one.")
    return found


def _sees_heat(tags: Set[str]) -> bool:
    return "has-thermal-optics" in tags and "cold-target" not in tags


def difficulty_added(game: Game, character: Character, situation: tuple[str, ...]) -> int:
    """What these situations would add to the difficulty of their attack."""
    if not situation:
        return 0
    tags = {*circumstances(game, character).tags, "roll", "attack", *situation}
    if _sees_heat(tags):
        tags.add("heat-sight")
    return sum(each.difficulty for each in resolve(situations(game, situation), tags))


def pool_for(
    game: Game,
    character: Character,
    id: str,
    *tags: str,
    situation: tuple[str, ...] = (),
    extra: Sequence[Source] = (),
    chi: bool = False,
    lucky: bool = False,
    limb: str | None = None,
) -> Pool:
    """The pool for an attribute, a skill or a `skill:specialisation`. Tag it `opposed` if it has no difficulty."""

    def work() -> Pool:
        return Roller(game, character).pool(id, tags, situation, extra, chi, lucky, limb)

    if not may_cache(game):
        return work()
    brought = [(each.name, each.modifiers) for each in extra]
    return _POOLS.get(game, (bearing_on_rolls(game, character), id, tags, situation, brought, chi, lucky, limb), work)


class Roller:
    """Makes a character's pools afresh, from sources that it gathers once."""

    __slots__ = ("_character", "_found", "_game", "_helping")

    def __init__(self, game: Game, character: Character) -> None:
        self._game, self._character = game, character
        self._found, self._helping = circumstances(game, character), _helping_skills(game, character)

    def pool(
        self,
        id: str,
        tags: tuple[str, ...] = (),
        situation: tuple[str, ...] = (),
        extra: Sequence[Source] = (),
        chi: bool = False,
        lucky: bool = False,
        limb: str | None = None,
    ) -> Pool:
        game, character = self._game, self._character
        id, skill = as_stored(character, id), listing(game, id)
        attribute = attribute_of(id, skill)
        sources, base = [*self._found.sources], id.partition(":")[0]
        matched = {*self._found.tags, "roll", id, base, attribute, *tags, *situation}
        if is_enduring(id):
            matched.add("enduring")
        if _sees_heat(matched):
            matched.add("heat-sight")

        own = character.attributes[attribute]
        if skill:
            matched.update(("skill",), skill.tags)
            if (dice := _best_trained(character, id, skill)) is not None:
                own = dice
            elif skill.advanced:
                raise AgainstRules(f"{skill.name} is an advanced skill, so it cannot be tried unskilled.")
            else:
                sources.append(UNSKILLED)
            sources += self._helping
        if "legs" in matched and limb is None:
            limb = next(
                (key for key, each in character.parts.items() if each.model == "cyber-legs" and not each.disabled), None
            )

        # Before the rest are resolved, since a module may add to the tags.
        from_modules = module_modifiers(game, character, matched)
        modifiers = [Modifier("Chi", dice=own - dice_held_down(game, character, attribute))] if chi else []
        if "own-body" not in matched and (machine := lent(game, character, attribute, working_limb(character, limb))):
            # A limb takes the attribute's place under the skill. A suit only ever lifts a skill to its own dice.
            lifts = skill and not machine.is_limb
            if change := max(machine.dice - own, 0) if lifts else machine.dice - character.attributes[attribute]:
                modifiers.append(Modifier(machine.name, dice=change))
        modifiers += resolve([*sources, *(situations(game, situation) if situation else ()), *extra], matched)
        modifiers += from_modules

        implants: tuple[str, ...] = ()
        if (limb or character.implants) and game.peek_options().implant_failures:
            models = game.catalog.implants
            implants = (
                *(key for key, each in character.implants.items() if resolve([models[each.model]], matched)),
                *filter(None, [limb]),
            )
        clumsy = attribute == "dexterity" and "clumsy" in character.traits
        shown = id if id in character.skills or (skill and skill.innate) else base
        return Pool(
            skill_name(shown, skill),
            own,
            tuple(modifiers),
            attribute,
            lucky,
            clumsy,
            implants,
            _tags_to_keep(game, matched),
        )


def bare_pool(
    game: Game, character: Character | None, name: str, dice: int, *tags: str, extra: Iterable[Source] = ()
) -> Pool:
    """A fixed number of dice, whatever the character's skills. Modules add only what applies to all their rolls."""
    matched = {"roll", *tags}
    from_modules = module_modifiers(game, character, matched) if character else ()
    return Pool(name, dice, (*resolve(extra, matched), *from_modules), tags=_tags_to_keep(game, matched))


def module_modifiers(game: Game, character: Character, tags: set[str]) -> list[Modifier]:
    return as_applied(resolve(SOURCES.all(game, character, tags), tags), tags) if SOURCES.live(game) else []


def as_applied(modifiers: list[Modifier], tags: Set[str]) -> list[Modifier]:
    """On a roll with no difficulty, each +1 of a module's difficulty becomes -1D, and each -1 becomes +1D."""
    if "opposed" not in tags:
        return modifiers
    return [replace(each, dice=each.dice - each.difficulty, difficulty=0) for each in modifiers]


def _helping_skills(game: Game, character: Character) -> list[Effect]:
    skills = game.catalog.skills
    return [
        Effect(skills[id].name, (Modifier(when=skills[id].adds_to, dice=dice),))
        for id, dice in character.skills.items()
        if id in skills and skills[id].adds_to
    ]

"""Learning tricks and calling on them. What each one does is registered by the other files."""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, Self

from d6table_rules.campaign.common.edges_and_essence import tags
from d6table_rules.campaign.common.entries import Entry, held_name, lacks, load, names, require
from d6table_rules.campaign.common.petitions import Petitioned
from d6table_rules.campaign.common.shared import Several
from d6table_rules.campaign.common.sustaining import sustains
from d6table_rules.campaign.common.target_numbers import TargetNumber
from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.inventory import awake
from d6table_rules.characters.pools import pool_for, skill_id
from d6table_rules.checks.plain import Prepared, make
from d6table_rules.checks.reporting import RollResult
from d6table_rules.checks.rolling import ready
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Registry
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.lifecycle.advancement import A_SKILL_DIE, spend_points
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import DiceCount, Difficulty, Faces, Label, Ref, Refs, offering, title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid

TRICKS = Module("tricks", "Skill tricks", "Thirty things to do with a skill, for a Character Point each.")

PRICE, BULK = 1, 5


class Trick(Entry, kw_only=True):
    cost: int = PRICE
    per: Literal["skill", "fire-weapons"] | None = None
    needs_chosen: int = 0
    after: str | None = None
    sustained: bool = False
    passive: bool = False
    asks: tuple[str, ...] = ()


LISTED = load("tricks", Trick)


class Tricks(Page, kw_only=True):
    collection = "tricks"
    shown = "known", "trivia", "stored"
    known: Annotated[tuple[Label, ...], FEW] = ()
    trivia: DiceCount | None = None
    """Dice above Knowledge."""
    stored: Annotated[tuple[Label, ...], FEW] = ()
    """Pages, to read later."""

    def checked(self, game: Game) -> Self:
        """One that is known already stays, though house content may since have changed its skill."""
        held, keys = game.state.get_or_blank(Tricks, self.id).known, []
        for each in self.known:
            id, _, skill = each.partition(":")
            keys.append(each if each in held and id in LISTED else _key(game, id, skill))
        return replace(self, known=tuple(dict.fromkeys(keys)))


class Sway(Page, kw_only=True):
    """Whom each of a character's tricks has a hold on."""

    collection, portable = "sway", False
    over: Annotated[Mapping[Ref, Refs], FEW] = {}


def size_of(game: Game, character: Character) -> int:
    """1 if large, and -1 if small."""
    held, scales = tags(game, character), game.catalog.scales
    larger = scales[character.scale].rank - scales["character"].rank
    if larger > 0 or held.keys() & {"large", "huge"}:
        return 1
    return -1 if larger < 0 or held.keys() & {"small", "tiny"} else 0


def bulk(character: Character) -> int:
    return max(character.attributes["strength"], character.attributes["constitution"])


def skills_for(game: Game, trick: Trick) -> list[str]:
    return [id for id, skill in game.catalog.skills.items() if trick.per in ("skill", *skill.tags)]


def missing(game: Game, character: Character, key: str) -> list[str]:
    """For a trick that is learnt skill by skill, its bare id leaves out whatever depends on the skill."""
    id, colon, skill = key.partition(":")
    trick = LISTED[id]
    if skill and skill not in game.catalog.skills:
        return [f"the skill {title(skill)}, which this table no longer has"]
    needs = {skill: trick.needs_chosen} if skill and trick.needs_chosen else {}
    found = lacks(game, character, trick.needs | needs, trick.needs_tags)
    if trick.after and (skill or not trick.per) and trick.after + colon + skill not in known(game, character):
        found.append(held_name(LISTED, trick.after + colon + skill))
    if id == "angry-roar" and bulk(character) < BULK and size_of(game, character) < 1:
        found.append(f"Strength or Constitution {BULK}D, or great size")
    if id == "blade-flurry" and character.attributes["dexterity"] < character.attributes["strength"]:
        found.append("Dexterity no less than Strength")
    return found


def known(game: Game, character: Character) -> tuple[str, ...]:
    page = game.get(Tricks, character.id)
    return page.known if page else ()


def has(game: Game, character: Character, key: str) -> bool:
    """Prerequisites count at each use too."""
    return key in known(game, character) and not missing(game, character, key)


def check_has(game: Game, character: Character, key: str) -> None:
    if key not in known(game, character):
        raise AgainstRules(f"{character.name} has not learnt {held_name(LISTED, key)}.")
    require(held_name(LISTED, key), missing(game, character, key))


def swayed(game: Game, character: Character, id: str) -> list[Character]:
    ids = Sway.of(game, character).over.get(id, ())
    return [other for each in ids if (other := game.get(Character, each)) and id in other.conditions]


def sway(game: Game, character: Character, id: str, others: list[Character]) -> None:
    """A condition has one source: the last to give it."""
    ids = tuple(each.id for each in others)
    for page in game.all(Sway):
        if not set(page.over.get(id, ())).isdisjoint(ids):
            page.over = {**page.over, id: tuple(each for each in page.over[id] if each not in ids)}
    own = Sway.of(game, character)
    own.over = {**own.over, id: (*(each.id for each in swayed(game, character, id)), *ids)}


def release(game: Game, character: Character, id: str) -> None:
    for other in swayed(game, character, id):
        lift(game, other, id)
    page = Sway.of(game, character)
    page.over = without(page.over, id)


@TRICKS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"tricks": names(LISTED)}


def _key(game: Game, id: str, skill: str | None) -> str:
    trick = look_up(LISTED, id, "trick")
    if bool(skill) != bool(trick.per):
        raise Invalid(f"{trick.name} is {'for one skill. Name it' if trick.per else 'not for any one skill'}.")
    if not skill:
        return id
    if skill_id(skill) not in skills_for(game, trick):
        kind = "skill" if trick.per == "skill" else "Fire Weapons skill"
        raise Invalid(f"{trick.name} is for a {kind}, which {title(skill or '')} is not.")
    return f"{id}:{skill_id(skill)}"


class Learn(ForCharacter, kw_only=True):
    trick: Annotated[Ref, offering("tricks")]
    skill: Ref | None = None
    """For a trick that is learnt skill by skill."""


@TRICKS.rule("trick.learn", "owner")
def learn(game: Game, args: Learn) -> None:
    """Learn a trick for 1 Character Point."""
    character, key = game.find(Character, args.character), _key(game, args.trick, args.skill)
    name = held_name(LISTED, key)
    if key in known(game, character):
        raise AgainstRules(f"{character.name} knows {name} already.")
    require(name, missing(game, character, key))
    spend_points(game, character, PRICE, name)
    Tricks.of(game, character).known += (key,)


class Use(Learn, kw_only=True):
    dice: DiceCount = 0
    """How many to give up."""
    target: Ref | None = None
    targets: Several = ()
    option: Literal["armor", "dodge", "power", "dice", "forget", "stop"] | None = None
    """What a trick shot beats, what a charge gains, or whether to forget a page or stop distracting."""
    fearsome: bool = False
    """The roarer's gear is."""
    rating: Difficulty | None = None
    """A sensor's."""
    tn: TargetNumber | None = None
    """The GM's, and 4 unless given."""
    text: Label = ""
    actions: DiceCount | None = None
    faces: Faces | None = None
    rival_faces: Faces | None = None


Doing = Callable[[Game, Character, str, Use], Petitioned | None]
"""It is given the trick as it is held: its id, or `id:skill`."""
USES: Registry[Doing] = Registry()
using = USES.under


def _meant(game: Game, character: Character, args: Use) -> str:
    """The skill may be left out if they know the trick for only one."""
    held = [key for key in known(game, character) if key.partition(":")[0] == args.trick]
    if args.skill or len(held) > 1:
        return _key(game, args.trick, args.skill)
    return held[0] if held else args.trick


@TRICKS.rule("trick.use", "owner")
def use(game: Game, args: Use) -> Petitioned | None:
    """Use a trick. One that changes a roll is declared first, and waits for the next roll that it suits."""
    character, trick = game.find(Character, args.character), look_up(LISTED, args.trick, "trick")
    key = _meant(game, character, args)
    check_has(game, character, key)
    awake(game, character, trick.name)
    if trick.passive:
        how = "is taken up by sustaining it" if trick.sustained else "works by itself"
        raise AgainstRules(f"{trick.name} {how}, and needs no declaring.")
    if trick.sustained and not sustains(game, character, args.trick):
        raise AgainstRules(f"{character.name} is not sustaining {trick.name}.")
    return USES[args.trick](game, character, key, args)


@TRICKS.rule("trivia.learn", "owner")
def learn_trivia(game: Game, args: ForCharacter) -> None:
    """With I Remember Everything, learn the Knowledge skill Trivia or raise it, at any skill's price."""
    character = game.find(Character, args.character)
    check_has(game, character, "i-remember-everything")
    above = Tricks.of(game, character).trivia
    dice, gained = character.attributes["knowledge"] + (above or 0), int(above is not None)
    spend_points(game, character, max(dice, 1) * A_SKILL_DIE, f"Trivia {dice + gained}D")
    Tricks.of(game, character).trivia = (above or 0) + gained


class Recall(ForCharacter, kw_only=True):
    difficulty: Difficulty
    witnessed: bool = False
    faces: Faces | None = None


@TRICKS.rule("trivia.roll", "owner")
def roll_trivia(game: Game, args: Recall) -> RollResult:
    """Roll Trivia for any lore that is not technical. It is 1 harder than the proper skill would be."""
    character = game.find(Character, args.character)
    check_has(game, character, "i-remember-everything")
    awake(game, character, "remembering")
    if (above := Tricks.of(game, character).trivia) is None:
        raise AgainstRules(f"{character.name} has not learnt Trivia. They must learn it first.")
    extra = [Effect("Trivia", (Modifier(dice=above, difficulty=1),))]
    purposes = ("lore", "witnessed") if args.witnessed else ("lore",)
    pool = pool_for(game, character, "knowledge", "skill", *purposes, extra=extra)
    pool = ready(game, character, replace(pool, name="Trivia"), chosen=True)
    return make(game, Prepared(character, "", pool, pool.difficulty(args.difficulty)), args.faces, None)

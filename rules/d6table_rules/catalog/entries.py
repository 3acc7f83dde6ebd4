"""The types of the catalogue's entries. Their values are in `data/`, and a table may add its own."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.values.bounded import (
    Attribute,
    DiceCount,
    Difficulty,
    Id,
    Label,
    Level,
    MaxPoints,
    Metres,
    Money,
    Note,
    Points,
    Ref,
    Refs,
    Shift,
    SkillId,
    Value,
)

Modifiers = Annotated[tuple[Modifier, ...], Meta(max_length=20)]
Code = Annotated[str, Meta(max_length=32)]
Ranges = tuple[Metres, Metres, Metres, Metres]
"""Where short range starts, and where short, medium and long range end."""
Thresholds = tuple[Points, Points, Points]


USUAL_SCALE, USUAL_SKILL = "character", "pilot-landmate"


def _keep_default(entry: Value, field: str, default: object) -> None:
    """A field is left out of a view only if it holds the very object that is its default, which 0.0 is not.

    Without this, equal entries would be shown differently, and no patch would tell connected clients.
    """
    if getattr(entry, field) == default:
        force_setattr(entry, field, default)


class CatalogEntry(Value, kw_only=True):
    name: Label = ""
    text: Note = ""
    modifiers: Modifiers = ()


class Ware(CatalogEntry, kw_only=True):
    cost: Money = 0
    restricted: bool = False
    """A player's purchase needs the GM's approval."""


class CharacterType(CatalogEntry, kw_only=True):
    attribute_dice: DiceCount
    skill_dice: DiceCount
    advantages: DiceCount = 0
    physical_limit: DiceCount = 4
    mental_limit: DiceCount = 4
    exceptional_limit: DiceCount = 0
    """One attribute may go this high."""
    non_combat_dice: DiceCount = 0
    treatment_days: Points = 0
    implants_for_advantages: bool = False
    starting_implants: Refs = ()
    """The implants and limb packages that it may start with. With none listed, any will do."""
    body: Ref | None = None
    """The full-body package it starts with."""
    options: dict[Literal["optic", "aural"], DiceCount] = {}
    debt: Money = 0


class Skill(CatalogEntry, kw_only=True):
    attribute: Attribute
    difficulty: Difficulty | None = None
    combat: bool = False
    advanced: bool = False
    prerequisites: dict[Id, DiceCount] = {}
    opposed_by: Ref | None = None
    needs_implant: bool = False
    time: Literal["free", "action", "round"] = "action"
    tags: Refs = ()
    specialisations: Refs = ()
    """Suggestions. A skill that lists none cannot be specialised."""
    innate: dict[Id, DiceCount] = {}
    """Specialisations everyone has."""
    adds_to: Refs = ()
    """The rolls it adds its own dice to."""
    tasks: dict[Id, Difficulty] = {}
    ranks: tuple[Label, ...] = ()
    """What 1D, 2D and so on in it mean."""


class Purse(Value):
    """An amount of money: `base`, plus `per_pip` times a roll of 1D6."""

    base: Money = 0
    per_pip: Money = 0


class TraitEffect(CatalogEntry, kw_only=True):
    savings: Purse | None = None
    debt: Purse | None = None
    income: Money = 0
    expense: Money = 0
    uses: DiceCount = 0
    """Uses in each game session."""
    willpower: dict[Id, Difficulty] = {}
    """The Willpower difficulty to resist it, by trigger."""


class Trait(TraitEffect, kw_only=True):
    advantage: bool
    level: Level = 1
    level_2: TraitEffect | None = None

    def at(self, level: int) -> TraitEffect:
        return self.level_2 if level == 2 and self.level_2 else self


class Move(CatalogEntry, kw_only=True):
    difficulty: Difficulty
    use: Literal["attack", "parry", "stand"] = "attack"
    damage: Code | None = None
    with_strength: bool = True
    harmless: bool = False
    strikes: Annotated[int, Meta(ge=1, le=10)] = 1
    effect: Literal["disarm", "grapple", "counter", "block-weapon"] | None = None
    inflicts: Refs = ()
    """Conditions for the target."""
    on_miss: Ref | None = None
    """A condition for the attacker."""
    grappling: bool = False


class Weapon(Ware, kw_only=True):
    skill: Ref
    specialisation: Id | None = None
    damage: Code
    difficulty: Difficulty | None = None
    """Set on melee weapons, which add their damage to Strength."""
    ranges: Ranges | None = None
    ammo: Points = 0
    rate_of_fire: DiceCount = 1
    burst: Code | None = None
    auto: Code | None = None
    slug: Code | None = None
    falloff: Metres = 0
    """Shot loses 1D for each stretch of this length after the first."""
    strength: DiceCount = 0
    conceal: Difficulty | None = None
    complexity: DiceCount = 0
    scale: Ref | None = None
    mounted: bool = False
    """Fired only from a vehicle."""

    def __post_init__(self) -> None:
        _keep_default(self, "falloff", 0)

    @property
    def rolls(self) -> str:
        return f"{self.skill}:{self.specialisation}" if self.specialisation else self.skill


class Ammunition(Ware, kw_only=True):
    box: MaxPoints = 50
    effect: Literal["piercing", "hesh", "baton", "slug"] | None = None


class Armor(Ware, kw_only=True):
    armor_value: Points
    conceal: Difficulty | None = None
    strength: DiceCount = 0
    thresholds: Thresholds | None = None
    """Set on powered armour."""
    complexity: DiceCount = 0
    fittings: Refs = ()
    charge_hours: Points = 0


class LandmateModel(Ware, kw_only=True):
    strength: DiceCount = 0
    dexterity: Shift = 0
    armor_value: Points
    hit_points: MaxPoints
    thresholds: Thresholds
    complexity: DiceCount = 0
    fittings: Refs = ()
    scale: Ref = USUAL_SCALE
    skill: Ref = USUAL_SKILL
    vehicle: bool = False
    """A vehicle shields its driver like a landmate, but lends them no Strength or Dexterity."""
    flight_rig: bool = False

    def __post_init__(self) -> None:
        _keep_default(self, "scale", USUAL_SCALE)
        _keep_default(self, "skill", USUAL_SKILL)


class CoverModel(CatalogEntry, kw_only=True):
    armor_value: Points
    body_points: MaxPoints


class Scale(CatalogEntry, kw_only=True):
    rank: DiceCount


class Band(Value):
    metres: Metres
    damage: Code


class Gear(Ware, kw_only=True):
    uses: MaxPoints = 1
    ranges: Ranges | None = None
    blast: Annotated[tuple[Band, ...], Meta(max_length=10)] = ()
    slots: DiceCount = 0
    dice: dict[SkillId, DiceCount] = {}
    """Skills the device rolls with dice of its own."""
    tasks: dict[Id, Difficulty] = {}
    """The difficulty of each task that beats or uses it."""


class ImplantModel(Gear, kw_only=True):
    kind: Literal["optic", "aural", "organ"]
    takes: DiceCount = 0
    """Option slots it fills; `slots` are those it provides."""
    upkeep: Money | None = None
    needs_computer: bool = False
    ratings: dict[Id, Money] = {}
    """The price at each rating, in dice."""


class Step(Value):
    """The price of one rating of a cybernetic part."""

    value: Shift
    cost: Money
    upkeep: Money | None = None


class Ladder(CatalogEntry, kw_only=True):
    steps: tuple[Step, ...]


PartModel = Literal["cyber-arm", "cyber-leg", "cyber-legs", "full-body"]
Rating = Literal["strength", "dexterity", "constitution", "armor", "durability", "body_points", "jump"]


class Package(Ware, kw_only=True):
    implants: Refs = ()
    packages: Refs = ()
    lacing: DiceCount = 0
    part: PartModel | None = None
    ratings: dict[Rating, Shift] = {}
    for_sale: bool = True


class ConditionModel(CatalogEntry, kw_only=True):
    rounds: Points | None = None
    """How many rounds it lasts, this one included."""
    delayed: bool = False
    """Its modifiers apply from the next round."""
    acts: bool = True
    reacts: bool = True
    attacks: bool = True


class Situation(CatalogEntry, kw_only=True):
    group: Ref | None = None
    """Only one situation of a group holds at a time."""
    on: Literal["attack", "check", "any"] = "check"


class Job(CatalogEntry, kw_only=True):
    salary: Money
    """Dollars a year."""


class Build(Value, kw_only=True):
    """The choices that make a character. Dice are totals."""

    type: Ref | None = None
    attributes: dict[Attribute, DiceCount] = {}
    skills: Annotated[dict[SkillId, DiceCount], Meta(max_length=200)] = {}
    traits: Annotated[dict[Id, Level], Meta(max_length=200)] = {}
    moves: Refs = ()
    implants: Refs = ()


class Template(Build, kw_only=True):
    name: Label = ""
    text: Note = ""
    weapons: Refs = ()
    armor: Ref | None = None
    gear: dict[Id, MaxPoints] = {}
    money: Money = 0
    job: Ref | None = None

"""What a table's state is made of: small records, each in a collection."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from d6table_rules.catalog.entries import Modifiers, PartModel, Rating, Thresholds
from d6table_rules.catalog.rulebook import Catalog
from d6table_rules.model.map import Length, Picture, Point, Side, Wall, Zone
from d6table_rules.model.pending import Context, Pending, Reaction, Throw
from d6table_rules.model.tactics import Memory, Paused, Stance
from d6table_rules.values.bounded import (
    Address,
    Attribute,
    Balance,
    BodyPoints,
    DiceCount,
    Id,
    Level,
    MaxPoints,
    Metres,
    Money,
    Name,
    Note,
    Points,
    Ref,
    Refs,
    Seconds,
    Shift,
    SkillId,
    Status,
    Value,
    WoundState,
)
from d6table_rules.values.limits import MAX_ITEMS, MAX_THINGS

FEW = Meta(max_length=MAX_ITEMS)
Moment = Annotated[Seconds, Meta(extra_json_schema={"format": "game-time"})]
"""A reading of the game clock, which a form shows as a day and a time."""
NAMES_LISTED = 50
GM, INVITE, SPECTATOR = "gm", "invite", "spectator"
NO_PLAYER = (), (GM,)
"""The owners of a thing that no player runs."""
KINDS: dict[str, type["Record"]] = {}
"""Every class of record that names a collection."""


class Record(Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    """Only a draft's own copy of one is ever changed. What its fields hold is never changed, only replaced."""

    collection: ClassVar[str]
    single: ClassVar[bool] = False
    """A table has at most one, and its id is the collection's name."""
    id: Id

    def __init_subclass__(cls) -> None:
        if "collection" in vars(cls):
            KINDS[cls.collection] = cls

    if TYPE_CHECKING:

        def copy(self) -> Self: ...

    else:
        # What `copy.copy` calls. Each command makes many copies, and this runs no Python.
        copy = Struct.__copy__


R = TypeVar("R", bound=Record)


def _copies(records: tuple[R, ...]) -> tuple[R, ...]:
    return tuple(each.copy() for each in records)


class Seat(Record, kw_only=True):
    collection = "seats"
    name: Name
    role: Literal["gm", "player", "spectator", "invite"]
    generation: int = 0
    claim: str | None = None
    """A digest of the claim that takes it."""
    made: tuple[str, ...] = ()
    """The characters its player has created."""
    user: str | None = None
    """Who the GM granted it to, as another program knows them."""
    knocks: tuple[str, ...] = ()
    """Digests of the claims that have asked the GM for it."""


class LastSeen(Value):
    """A thing as the party last saw it."""

    looks: str
    """What everyone was shown of it, as JSON."""
    at: Point | None = None


class Thing(Record, kw_only=True):
    """Something in the scene. All things share one space of ids."""

    name: Name
    mask: Name | None = None
    """The name everyone but its owners sees."""
    emblem: Ref | None = None
    """What its token shows: at first its template or model. A mask hides it, as does concealing a landmate."""
    portrait: Address | None = None
    """It is shown in place of the emblem, to the same people."""
    hidden: bool = False
    owners: Refs = ()
    gm_notes: Note = ""
    armor_value: Points = 0
    at: Point | None = None
    """Its centre, if it is on the map. A pilot is where their landmate is."""
    unseen: bool = False
    """It is on a map with fog, and out of the party's sight. Only `maps/sight.py` writes this and `last_seen`."""
    last_seen: LastSeen | None = None
    """Set while it is `unseen`, unless the party has never seen it."""


class Condition(Value):
    name: Name
    since: Moment | None = None
    until: Moment | None = None
    modifiers: Modifiers = ()
    """The GM's own, on top of any the catalogue gives this condition."""
    module: Ref | None = None
    """The module that gave it, without which it does nothing."""


class CarriedWeapon(Value, omit_defaults=False):
    model: Ref
    drawn: bool = True
    ammo: Points = 0
    loaded: Ref = "standard-rounds"
    modified: bool = False
    """Takes baton rounds."""


class Implant(Value, omit_defaults=False):
    model: Ref
    rating: DiceCount = 0
    disabled: bool = False
    housing: Ref | None = None
    """The limb or goggles it sits in, if not the head."""
    included: bool = False
    """It came with a full body, whose upkeep covers it."""
    covered: Money = 0
    """How much of its upkeep a maintenance contract pays."""


class Part(Value, omit_defaults=False):
    """A cyber-arm, cyber-legs or a full body."""

    model: PartModel
    ratings: Mapping[Rating, Shift]
    armor_lost: Points = 0
    damage: Points = 0
    disabled: bool = False
    covered: Money = 0
    """How much of its upkeep a maintenance contract pays."""


class Purchase(Value):
    """One that waits for the GM's approval."""

    what: Note
    price: Money
    op: Literal["shop.buy", "implant.install", "part.install"]
    args: Note
    """The command's arguments, as JSON."""


class Tally(Value, omit_defaults=False):
    """What a combatant has done this round."""

    declared: DiceCount = 0
    spent: DiceCount = 0
    """Declared actions used, on their own turn or to react."""
    acted: DiceCount = 0
    taken: Points = 0
    """Actions and reactions, declared or not."""
    segment: Annotated[int, Meta(ge=0, le=2)] = 0
    """The last segment they have had their turn in."""
    passed: bool = False
    holding: bool = False
    last: bool = False
    finished: Literal["wounded", "full-reaction", "whole-round"] | None = None
    dodge: Reaction | None = None
    chi: DiceCount = 0
    shots: Annotated[Mapping[Id, DiceCount], FEW] = {}
    bursts: DiceCount = 0
    walked: Metres = 0
    """On the map, with what low walls cost."""
    runs: Annotated[Mapping[Ref, Points], FEW] = {}
    """The successes of each Running action, by its check."""


class Character(Thing, kw_only=True):
    collection = "characters"
    npc: bool = False
    side: Side | None = None
    """Unless it is given, a player character is a friend and an NPC a foe. It is never None once made."""
    notes: Note = ""
    type: Ref = "human"
    scale: Ref = "character"
    squad: Id | None = None
    attributes: Mapping[Attribute, DiceCount]
    skills: Annotated[Mapping[SkillId, Shift], FEW] = {}
    """Dice above the attribute; plain dice for an advanced skill. A specialisation is `skill:name`."""
    traits: Annotated[Mapping[Id, Level], FEW] = {}
    moves: Refs = ()
    character_points: Points = 5
    chi: Points = 1
    chi_spent: Points = 0
    used: Annotated[Mapping[Id, Points], FEW] = {}
    """Counts that traits and treatments keep."""

    body_points: BodyPoints
    max_body_points: MaxPoints
    wound_state: WoundState = "unhurt"
    conditions: Annotated[Mapping[Id, Condition], FEW] = {}
    due: Annotated[Mapping[Id, Moment], FEW] = {}
    """What the clock has in store for them, and when."""

    armor: Ref | None = None
    body_armor: Points = 0
    """The part of `armor_value` that is their own body, beneath what they wear."""
    stowed_armor: Annotated[Mapping[Id, Points], FEW] = {}
    spare_armor: Annotated[Mapping[Id, Annotated[tuple[Points, ...], FEW]], FEW] = {}
    """Further pieces of a model in `stowed_armor`, each as its Armor Value."""
    weapons: Annotated[Mapping[Id, CarriedWeapon], FEW] = {}
    gear: Annotated[Mapping[Id, MaxPoints], FEW] = {}
    implants: Annotated[Mapping[Id, Implant], FEW] = {}
    parts: Annotated[Mapping[Id, Part], FEW] = {}
    jury_rigged: Refs = ()
    money: Balance = 0
    debt: Money = 0
    purchases: Annotated[Mapping[Id, Purchase], FEW] = {}
    """Those that wait for the GM's approval."""
    job: Ref | None = None
    landmate: Ref | None = None

    rest: Literal["resting", "active", "twice-as-long"] = "resting"
    reactions: Literal["when-it-helps", "ask", "auto", "never"] = "when-it-helps"
    points_prompt: Literal["when-losing", "always", "never"] = "when-losing"
    stance: Stance = "advance"
    """How the tactician plays them."""
    initiative: Annotated[tuple[Shift, ...], FEW] = ()
    """The score, Dexterity, then any roll-offs."""
    tally: Tally | None = None
    targets: Refs = ()
    stuns: Points = 0
    two_guns: bool = False
    held_by: Ref | None = None

    def __post_init__(self) -> None:
        self.side = self.side or ("foe" if self.npc else "friend")


class Landmate(Thing, kw_only=True):
    collection = "landmates"
    model: Ref
    hit_points: Points
    max_hit_points: MaxPoints
    thresholds: Thresholds
    concealed: bool = False
    """Keeps its Hit Points from all but its owners."""
    status: Status = "operational"
    pilot: Ref | None = None
    explodes_at: Moment | None = None
    fuel: Seconds | None = None
    """Cruising time left in its flight rig, if it has one."""


class Cover(Thing, kw_only=True):
    collection = "cover"
    body_points: Points
    max_body_points: MaxPoints


class Combat(Record, kw_only=True):
    collection, single = "combat", True
    id: Id = "combat"
    round: MaxPoints = 1
    segment: Literal[1, 2] = 1
    order: Annotated[tuple[Ref, ...], Meta(min_length=1, max_length=MAX_THINGS)]
    turn: Ref
    interrupted: Ref | None = None
    """Who gets the turn back when a held action is over."""
    memory: Mapping[Side, Memory] = {}
    paused: Paused | None = None


class Map(Record, kw_only=True):
    collection, single = "map", True
    id: Id = "map"
    width: Length
    height: Length
    grid: Length | None = None
    """Metres a cell."""
    grid_origin: Point | None = None
    """A corner of a cell, where the picture was cropped between the grid's lines."""
    fog: bool = True
    """Whether players are kept from what the party has not seen."""
    walls: Mapping[Id, Wall] = {}
    zones: Mapping[Id, Zone] = {}
    picture: Picture | None = None
    entrance: Point | None = None
    """Where the party arrives when the scene goes on stage."""
    source: Id | None = None
    """What the program that keeps the map in step with a scene of its own, such as Foundry, knows it by."""


class Options(Record, kw_only=True):
    collection, single = "options", True
    id: Id = "options"
    harder_checks: bool = False
    rolled_initiative: bool = False
    safe_reactions: bool = False
    half_effect_dice: bool = False
    strength_soak: bool = False
    pulping: bool = False
    implant_failures: bool = False
    players_type_faces: bool = False


class Clock(Record, kw_only=True):
    collection, single = "clock", True
    id: Id = "clock"
    now: Moment = 0
    session: Points = 0
    in_session: bool = False
    to_go: Seconds | None = None
    """What is left of an advance that waits on a prompt."""


class House(Record, kw_only=True):
    """The table's own additions to the catalogue."""

    collection, single = "house", True
    id: Id = "house"
    catalog: Catalog


class Choice(Value):
    id: str
    text: str
    chance: float | None = None
    """Of being hit, for a defence; otherwise of succeeding."""
    note: str | None = None
    """What it costs, in a sentence or two."""
    op: str | None = None
    args: Mapping[str, int] = {}
    """A choice with an `op` stands for sending that command for the character, with these arguments."""


class Prompt(Record, kw_only=True):
    """A question the table waits on. Each has an id of its own, so a late answer cannot land on the next."""

    collection = "prompts"
    kind: str
    character: str
    against: str | None = None
    text: str
    choices: tuple[Choice, ...]
    pending: Pending


class LastCheck(Record, kw_only=True):
    """A character's latest check, under their id, for as long as Character Points can be added to it."""

    collection = "checks"
    check: str
    skill: str
    successes: int
    difficulty: int | None = None
    secret_difficulty: bool = False
    audience: tuple[str, ...] | None = None
    rival: str | None = None
    leads: bool = False
    handicap: int = 0
    """What an opposed check's difficulty modifiers take off its successes."""
    price: int | None = None
    points: int = 0
    throw: Throw | None = None
    context: Context | None = None
    accepted: bool = False
    """It takes nothing more, and is kept only for a rival's check to be compared with."""
    revision: int = 0
    """How many times its result has been changed."""
    rival_score: int | None = None
    """What the rival's side came to, for when they have moved on to another check."""
    earlier: tuple["LastCheck", ...] = ()
    """Those that were still open when someone else made them roll this one."""

    def copy(self) -> Self:
        return replace(self, earlier=_copies(self.earlier))


class Timer(Record, kw_only=True):
    """When the thing with this id next needs the clock's attention."""

    collection = "timers"
    at: int


class Distance(Record, kw_only=True):
    collection = "distances"
    id: str
    """Two ids in order, with a space between."""
    metres: Metres


class Encounter(Record, kw_only=True):
    """A prepared scene. Its map and people are on the shelf, and only a summary is here."""

    collection = "encounters"
    name: Name
    revision: Ref = ""
    """The hash of its contents."""
    on_stage: bool = False
    """The live scene is this one, and is shelved here when another takes its place."""
    things: tuple[Name, ...] = ()
    """The names of the first few."""
    count: Points = 0
    has_map: bool = False
    map_source: Id | None = None
    journal: tuple[Id, ...] = ()
    """The pages that are kept with it."""
    specialists: Mapping[Id, Name] = {}
    """For each skill, someone with a specialisation of it, which house content must therefore not take away."""

    # Format 1 kept the contents in these, and had no revision. `pages` holds each character's as JSON.
    characters: tuple[Character, ...] = ()
    landmates: tuple[Landmate, ...] = ()
    cover: tuple[Cover, ...] = ()
    pages: Mapping[str, str] = {}

    def __post_init__(self) -> None:
        if not self.revision:
            self.summarise((*self.characters, *self.landmates, *self.cover))

    def summarise(self, contents: tuple[Record, ...]) -> None:
        names = [each.name for each in contents if isinstance(each, Thing)]
        self.things, self.count = tuple(names[:NAMES_LISTED]), len(names)
        map = next((each for each in contents if type(each) is Map), None)
        self.has_map, self.map_source = map is not None, map.source if map else None
        self.journal = tuple(each.id for each in contents if each.collection == "pins")
        characters = (each for each in contents if type(each) is Character)
        self.specialists = {id.partition(":")[0]: each.name for each in characters for id in each.skills if ":" in id}

    def copy(self) -> Self:
        return replace(
            self, characters=_copies(self.characters), landmates=_copies(self.landmates), cover=_copies(self.cover)
        )


class Modules(Record, kw_only=True):
    """The optional modules that are switched on. A table that has never had one has no such record."""

    collection, single = "modules", True
    id: Id = "modules"
    on: Refs = ()

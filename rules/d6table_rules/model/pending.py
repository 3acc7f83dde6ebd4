"""What a prompt keeps while it waits for an answer. It is stored with the prompt, and never sent to a client."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.entries import Band
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.dice import odds, targets
from d6table_rules.dice.check import SUCCESS
from d6table_rules.dice.draws import Draw
from d6table_rules.dice.throw import Throw as Throw
from d6table_rules.model.map import Point
from d6table_rules.values.bounded import Attribute, Label, Points, Ref, Value, Visibility, offering
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_DICE


class Context(Value):
    target: Annotated[Ref, offering("characters")] | None = None
    faction: Annotated[Ref, offering("organisations")] | None = None
    place: Annotated[Ref, offering("places", open=True)] | None = None
    purposes: Annotated[tuple[Ref, ...], Meta(max_length=10), offering("purposes")] = ()


def within_limits(dice: int) -> int:
    return 0 if dice < 0 else MAX_DICE if dice > MAX_DICE else dice


class Pool(Value):
    """A roll before it is made: the dice it starts from, and everything that changes them."""

    name: str
    base: int
    modifiers: tuple[Modifier, ...] = ()
    attribute: Attribute | None = None
    lucky: bool = False
    clumsy: bool = False
    implants: tuple[str, ...] = ()
    """The implants that it uses, the first of which a Complication disables."""
    tags: frozenset[str] = frozenset()
    """What kind of roll it is. Kept only while a module is on."""
    sure: int | None = None
    """If set, it gets this many successes and no dice are rolled."""

    # Every roll reads these several times, and a loop takes half as long as `sum` over a comprehension.
    @property
    def dice(self) -> int:
        dice = self.base
        for modifier in self.modifiers:
            dice += modifier.dice
        return within_limits(dice)

    @property
    def boosts(self) -> int:
        boosts = 0
        for modifier in self.modifiers:
            boosts += modifier.boosts
        return boosts and within_limits(boosts)

    @property
    def supplement(self) -> int:
        dice = 0
        for modifier in self.modifiers:
            dice += modifier.supplement
        return dice and within_limits(dice)

    @property
    def added_difficulty(self) -> int:
        return sum([modifier.difficulty for modifier in self.modifiers])

    @property
    def label(self) -> str:
        """As in "Dodge (4D)"."""
        return f"{self.name} ({self.dice}D)" if self.name else f"{self.dice}D"

    def difficulty(self, base: int) -> int:
        return max(1, base + self.added_difficulty)

    def with_modifiers(self, *modifiers: Modifier) -> "Pool":
        return replace(self, modifiers=(*self.modifiers, *modifiers))

    def chances(self) -> odds.Distribution:
        if self.sure is not None:
            return (0.0,) * self.sure + (1.0,)
        chances = odds.successes(self.dice, self.boosts, self.lucky, self.clumsy)
        return odds.supplemented(chances, targets.successes(self.supplement, SUCCESS)) if self.supplement else chances


class Reaction(Value):
    skill: Label
    successes: Points
    full: bool = False
    move: Ref | None = None
    points: Points = 0
    """Character Points spent on it."""
    scale: Points = 0
    """The dice it gained from the attacker's size."""
    throw: Throw | None = None


class Mark(Value):
    """One target of an attack, and how their defence stands."""

    target: str
    base: int
    """The difficulty if they do not react."""
    modifiers: tuple[Modifier, ...] = ()
    metres: float | None = None
    bystander: bool = False
    behind: str | None = None
    scale: int = 0
    """By how many dice the attacker is the larger."""
    reaction: Reaction | None = None
    foiled: int = 0
    """Successes taken off their reaction."""
    tags: tuple[str, ...] = ()
    """What their reaction is against, for its modifiers to match."""


class Harm(Value):
    """What a hit does."""

    dice: int
    add: int = 0
    modifiers: tuple[Modifier, ...] = ()
    rounds: str | None = None
    """The special effect of the ammunition."""
    falloff: float = 0
    move: str | None = None
    pulled: bool = False
    limb: str | None = None
    blast: tuple[Band, ...] = ()
    kinds: tuple[str, ...] = ()
    ignores: int = 0
    beyond: int = 0
    """`kinds`, `ignores` and `beyond` are copied to the `Blow`."""


class Lob(Value):
    """A grenade that is thrown on a map."""

    origin: Point
    at: Point
    """Where it is aimed, or where it lies once it has landed."""
    metres: float
    landed: bool = False


class Exchange(Value, tag="exchange", tag_field="business"):
    """An attack in progress. Its steps are: reaction, attack roll, attacker's points, defender's points, damage."""

    attacker: str
    weapon: str
    pool: Pool
    harm: Harm
    marks: tuple[Mark, ...]
    melee: bool = False
    armed: bool = False
    faces: tuple[int, ...] | None = None
    mark: int = 0
    """The index in `marks` of the target who is defending now."""
    successes: int = 0
    points: int = 0
    throw: Throw | None = None
    sudden: bool = False
    """It leaves no time to react."""
    then: "Exchange | None" = None
    """The same shot going on to another target, unless armour stops it at this one."""
    notes: Mapping[str, int] = {}
    """Values that modules keep from the declaration of the attack until it hits."""
    lob: Lob | None = None
    """With one, the reactions come after the attacker's points, when it is known who is caught."""
    overruled: tuple[str, ...] = ()
    """Where the GM has ruled against the map: `range`, `cover` or both."""


class Blow(Value, tag="blow", tag_field="business"):
    """Rolled damage, before armour."""

    amount: int
    draws: tuple[Draw, ...] = ()
    """Those that the log has yet to show."""
    source: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    piercing: bool = False
    pulled: bool = False
    limb: str | None = None
    soaked: int = 0
    points: int = 0
    kinds: tuple[str, ...] = ()
    """What sort of harm it is, such as `ballistic`, `blast` or `fall`."""
    ignores: int = 0
    """Armor Value that does not count."""
    beyond: int = 0
    """Further damage, past all armour."""
    faces: tuple[int, ...] = ()
    typed: bool = False
    """These two are never read. Prompts stored in format 1 have them."""


class Request(Value, tag="request", tag_field="business"):
    """A roll the GM has asked for."""

    skill: str
    difficulty: int | None = None
    secret_difficulty: bool = False
    situation: tuple[str, ...] = ()
    visibility: Visibility = "public"
    context: Context | None = None


class StoredCheck(Value, tag="trial", tag_field="business"):
    """The stored form of every `PendingCheck`. Rules use those classes, where the fields are documented."""

    kind: str
    difficulty: int
    successes: int = 0
    complication: bool = False
    points: int = 0
    limit: int = 3
    private: bool = False
    subject: str | None = None
    about: str | None = None
    amount: int = 0
    others: tuple[str, ...] = ()
    scores: tuple[int, ...] = ()
    graded: bool = False
    throw: Throw | None = None

    @property
    def effect(self) -> int:
        return self.successes - self.difficulty


Pending = Exchange | Blow | Request | StoredCheck

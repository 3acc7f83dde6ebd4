"""Business that waits on a prompt. It is stored with the prompt and never leaves the server."""

from d6table_rules.dice import odds
from d6table_rules.limits import MAX_DICE
from d6table_rules.listings import Band
from d6table_rules.modifiers import Modifier
from d6table_rules.values import Label, Points, Ref, Value, Visibility


class Pool(Value):
    """A roll before it is made: the dice it starts from, and everything that changes them."""

    name: str
    base: int
    modifiers: tuple[Modifier, ...] = ()
    attribute: str | None = None
    lucky: bool = False
    clumsy: bool = False
    implants: tuple[str, ...] = ()
    """The implants that have a hand in it."""

    @property
    def dice(self) -> int:
        return max(0, min(self.base + sum([modifier.dice for modifier in self.modifiers]), MAX_DICE))

    @property
    def boosts(self) -> int:
        return max(0, min(sum([modifier.boosts for modifier in self.modifiers]), MAX_DICE))

    def difficulty(self, base: int) -> int:
        return max(1, base + sum([modifier.difficulty for modifier in self.modifiers]))

    def chances(self) -> odds.Distribution:
        return odds.successes(self.dice, self.boosts, self.lucky, self.clumsy)


class Reaction(Value):
    skill: Label
    successes: Points
    full: bool = False
    move: Ref | None = None
    points: Points = 0
    """Character Points spent on it."""
    scale: Points = 0
    """The dice it gained from the attacker's size."""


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


class Exchange(Value, tag="exchange", tag_field="business"):
    """An attack on its way: reaction, attack roll, attacker's points, defender's points, damage."""

    attacker: str
    weapon: str
    pool: Pool
    harm: Harm
    marks: tuple[Mark, ...]
    melee: bool = False
    armed: bool = False
    faces: tuple[int, ...] | None = None
    mark: int = 0
    """Whose defence is being settled."""
    successes: int = 0
    points: int = 0


class Blow(Value, tag="blow", tag_field="business"):
    """Rolled damage, before armour."""

    amount: int
    faces: tuple[int, ...] = ()
    typed: bool = False
    source: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    piercing: bool = False
    pulled: bool = False
    limb: str | None = None
    soaked: int = 0
    points: int = 0


class Request(Value, tag="request", tag_field="business"):
    """A roll the GM has asked for."""

    skill: str
    difficulty: int | None = None
    secret_difficulty: bool = False
    situation: tuple[str, ...] = ()
    visibility: Visibility = "public"


class Trial(Value, tag="trial", tag_field="business"):
    """A rolled check whose outcome is applied once the player has finished spending Character Points."""

    kind: str
    difficulty: int
    successes: int = 0
    complication: bool = False
    points: int = 0
    limit: int = 3
    """How many Character Points may be spent on it."""
    private: bool = False
    """Seen only by the character's players, since it would give a trait away."""
    subject: str | None = None
    about: str | None = None
    amount: int = 0

    @property
    def effect(self) -> int:
        return self.successes - self.difficulty


Pending = Exchange | Blow | Request | Trial

"""Checks whose consequence waits while the player decides whether to spend Character Points or karma."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from msgspec import field
from msgspec.structs import astuple

from d6table_rules.characters.points import ON_A_CHECK, buy_successes, offer
from d6table_rules.checks.open_rolls import OpenRoll, waits_on_a_roll
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.dice.check import verdict
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import Answer, PromptKind
from d6table_rules.model.pending import Pool, StoredCheck
from d6table_rules.model.records import Character, Prompt
from d6table_rules.values.bounded import Value, title
from d6table_rules.values.copies import replace

CHECK_POINTS = PromptKind("check-points", StoredCheck)
CHECK_KINDS: dict[str, type["PendingCheck"]] = {}


class PendingCheck(Value, kw_only=True):
    """Subclass it for each consequence, and pass an instance to `attempt`.

        class Wager(PendingCheck, kw_only=True):
            kind = "gambling"
            stake: int = field(name="amount")

            def resolve(self, game: Game, character: Character) -> None: ...

    Each field of a subclass is stored under one of the spare keys of `StoredCheck`, which `field(name=...)` chooses:
    `subject` or `about` for text, `amount` for a number, `others` for several texts and `scores` for several numbers.
    """

    kind: ClassVar[str]
    """Identifies the subclass in the store, and names the roll in the log: "rolls Gambling (4D) for gambling"."""

    difficulty: int = 1
    max_points: int = field(name="limit", default=ON_A_CHECK)
    """How many Character Points may be spent on it."""
    private: bool = False
    """Only the GM and the character's players see the roll."""
    graded: bool = False
    """Every success counts, so the player is offered a better roll even after reaching the difficulty."""

    # The roll fills in the rest.
    successes: int = 0
    complication: bool = False
    points_spent: int = field(name="points", default=0)
    throw: Throw | None = None

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            CHECK_KINDS[cls.kind] = cls

    @abstractmethod
    def resolve(self, game: Game, character: Character) -> None:
        """Apply the consequence, once the result is final. Other commands may have run since the roll."""

    @property
    def effect(self) -> int:
        """The Effect Value: zero or more if the check succeeded."""
        return self.successes - self.difficulty

    @property
    def purpose(self) -> str:
        return title(self.kind).lower()

    def audience(self, character: Character) -> tuple[str, ...] | None:
        return character.owners if self.private else None

    def at_stake(self, character: Character) -> str | None:
        """A sentence on what keeping the roll as it is would cost, where that is grave."""
        return None

    @classmethod
    def waiting_in(cls, prompt: Prompt) -> Self | None:
        """The check of this class that the prompt waits on, if it does."""
        check = from_stored(stored) if (stored := CHECK_POINTS.pending_in(prompt)) else None
        return check if isinstance(check, cls) else None


def to_stored(check: PendingCheck) -> StoredCheck:
    return StoredCheck(check.kind, **dict(zip(check.__struct_encode_fields__, astuple(check), strict=True)))


def from_stored(stored: StoredCheck) -> PendingCheck:
    cls = CHECK_KINDS[stored.kind]
    keys = zip(cls.__struct_fields__, cls.__struct_encode_fields__, strict=True)
    return cls(**{name: getattr(stored, key) for name, key in keys})


def attempt(
    game: Game,
    character: Character,
    pool: Pool,
    check: PendingCheck,
    faces: Sequence[int] | None = None,
    *,
    chosen: bool = True,
) -> None:
    """Roll and log the check. It is resolved now, or after a prompt if its player could improve it."""
    purpose, audience = f" for {check.purpose}", check.audience(character)
    made = check_aloud(game, character, pool, check.difficulty, faces, purpose, audience=audience, chosen=chosen)
    rolled = replace(check, successes=made.successes, complication=made.complication, throw=made.throw)
    resolve_or_ask(game, character, replace(rolled, difficulty=made.difficulty or 0))


def with_throw(check: PendingCheck, throw: Throw) -> PendingCheck:
    return replace(check, successes=throw.successes, complication=throw.complication, throw=throw)


def resolve_or_ask(game: Game, character: Character, check: PendingCheck) -> None:
    """Resolve a check that has been rolled, or first ask whether its player wants to improve it."""
    may_spend, losing = check.points_spent < check.max_points, check.effect < 0 or check.graded
    if choices := offer(game, character, -check.effect, may_spend=may_spend, losing=losing, throw=check.throw):
        needed = None if check.graded and check.difficulty <= 1 else check.difficulty
        text = f"{title(check.kind)}: {verdict(check.successes, needed)}."
        if stake := check.at_stake(character):
            text += f" {stake}"
        CHECK_POINTS.ask(game, character, text, choices, to_stored(check))
    else:
        check.resolve(game, character)


@CHECK_POINTS.on_answer
def _spend_or_keep(game: Game, character: Character, stored: StoredCheck, answer: Answer | None) -> None:
    check = from_stored(stored)
    if not answer or answer.choice != "spend":
        if stake := check.at_stake(character):
            game.warn(stake)
        check.resolve(game, character)
        return
    successes, throw = buy_successes(
        game, character, answer.faces, check.successes, check.throw, check.purpose, check.audience(character)
    )
    resolve_or_ask(
        game, character, replace(check, successes=successes, throw=throw, points_spent=check.points_spent + 1)
    )


@waits_on_a_roll(CHECK_POINTS)
def _reopen(game: Game, character: Character, stored: StoredCheck) -> OpenRoll:
    check = from_stored(stored)
    return OpenRoll(
        check.throw, check.audience(character), lambda throw: resolve_or_ask(game, character, with_throw(check, throw))
    )

"""Bounded types for everything a user can send. Both bounds on each number keep out NaN and infinity."""

import re
from functools import lru_cache
from typing import Annotated, Literal, dataclass_transform, get_args
from unicodedata import category, normalize

from msgspec import Meta, Struct, ValidationError, convert, field

from d6table_rules.values.limits import MAX_DICE, MAX_ITEMS, MAX_MONEY, MAX_NAME, MAX_NOTE, MAX_POINTS, MAX_SECONDS
from d6table_rules.values.refusal import Invalid

# The lookahead is there because Python's $ also matches before a final newline.
Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$(?!\n)")]
SkillId = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}(:[a-z0-9][a-z0-9_-]{0,63})?$(?!\n)")]
Ref = Annotated[str, Meta(max_length=64)]
Address = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")]
"""Of an uploaded picture. Whoever has it may fetch the picture."""
Refs = Annotated[tuple[Ref, ...], Meta(max_length=MAX_ITEMS)]
Name = Annotated[str, Meta(max_length=MAX_NAME, pattern=r"\S")]
Label = Annotated[str, Meta(max_length=MAX_NAME)]
Note = Annotated[str, Meta(max_length=MAX_NOTE)]

DiceCode = Annotated[str, Meta(max_length=32)] | Annotated[int, Meta(ge=1, le=MAX_DICE)]
DiceCount = Annotated[int, Meta(ge=0, le=MAX_DICE)]
Shift = Annotated[int, Meta(ge=-MAX_DICE, le=MAX_DICE)]
Difficulty = Annotated[int, Meta(ge=1, le=MAX_DICE)]
Faces = Annotated[tuple[Annotated[int, Meta(ge=1, le=6)], ...], Meta(max_length=4 * MAX_DICE)]
Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
MaxPoints = Annotated[int, Meta(ge=1, le=MAX_POINTS)]
BodyPoints = Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
Money = Annotated[int, Meta(ge=0, le=MAX_MONEY)]
Balance = Annotated[int, Meta(ge=-MAX_MONEY, le=MAX_MONEY)]
Seconds = Annotated[int, Meta(ge=0, le=MAX_SECONDS)]
Metres = Annotated[float, Meta(ge=0, le=100_000)]
Level = Annotated[int, Meta(ge=1, le=2)]

Attribute = Literal["strength", "dexterity", "constitution", "knowledge", "instincts", "presence"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
PHYSICAL: tuple[Literal["strength", "dexterity", "constitution"], ...] = ("strength", "dexterity", "constitution")

WoundState = Literal["unhurt", "stunned", "wounded", "seriously-wounded", "mortally-wounded", "dying", "dead"]
Status = Literal["operational", "disabled", "exploding", "destroyed"]
Visibility = Literal["public", "gm", "blind"]

ROUND = 5
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MONTH = 30 * DAY

MINUS = "\N{MINUS SIGN}"
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th", "'": "", "\u2019": ""}
)
"""Plain forms of the characters that Unicode does not decompose into a letter and an accent."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """The base of every structure: immutable, and strict about what it is built from."""


def offering(list_: str, *, open: bool = False) -> Meta:
    """Tells a form which list to offer for an argument. With `open`, text that is not on it is allowed too."""
    return Meta(extra_json_schema={"offers": list_} | ({"open": True} if open else {}))


def plain_id(text: str) -> str:
    """Turns typed text into an id: `São Paulo` is `sao-paulo`. Letters with no plain form are left as they are."""
    letters = (each for each in normalize("NFKD", text.casefold()) if category(each) not in ("Mn", "Cf"))
    return "-".join(re.findall(r"[^\s_.,/()]+", "".join(letters).translate(PLAIN_LETTERS)))


def as_id(text: str, what: str) -> str:
    """Like `plain_id`, but refuses text that does not make a valid `Id`."""
    try:
        return str(convert(plain_id(text), Id))
    except ValidationError:
        raise Invalid(f"Write the {what} with up to 64 Latin letters and digits, unlike “{text}”.") from None


def counted(count: int, noun: str, plural: str = "s") -> str:
    """Such as "1 box" or "3 boxes". `plural` is the ending to add."""
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def dollars(amount: int) -> str:
    return f"{MINUS if amount < 0 else ''}${abs(amount):,}"


def duration(seconds: int) -> str:
    parts = []
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        count, seconds = divmod(seconds, length)
        if count:
            parts.append(counted(count, unit))
    return ", ".join(parts) or "no time"


@lru_cache(maxsize=1024)
def title(id: str) -> str:
    words = id.replace("-", " ").replace("_", " ").title().split(" ")
    return " ".join(word.upper() if word in ("Gm", "Sin") else word for word in words)

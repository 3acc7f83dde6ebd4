"""Names as a reader sees them, so that nobody passes for someone else and no two in sight look alike."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache
from itertools import chain, count
from typing import TypeVar

from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_listed, is_masked, public_name
from d6table_rules.model.records import Character, Cover, Landmate, Thing
from d6table_rules.values.limits import MAX_NAME
from d6table_rules.values.refusal import Invalid

T = TypeVar("T", bound=Thing)

BLANKS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]")
"""Unicode classes these as letters, marks or symbols, but they draw nothing."""
JOINERS = "\u200c\u200d"
"""They draw nothing either, but Persian words and some emoji need them."""
DECORATIONS = re.compile("[\u0300-\u036f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
"""Accents and variation selectors."""
NUMBER = re.compile(r" \(\d+\)$")
SMALL_CAPITAL = re.compile(r"LATIN LETTER SMALL CAPITAL ([A-Z])")
# Greek, Cyrillic, Armenian, Cherokee and Lisu letters, and digits, by the Latin letter that they are taken for.
LOOK_ALIKES = {
    "a": "\u0391\u03b1\u0410\u0430\u13aa\ua4ee\u0251",
    "b": "\u0392\u0412\u042c\u13f4\ua4d0",
    "c": "\u0421\u0441\u13df\ua4da",
    "d": "\u0501\u13a0\ua4d3",
    "e": "\u0395\u0415\u0435\u13ac\ua4f0",
    "f": "\u03dc\ua4dd",
    "g": "\u050c\u050d\u0581\u13c0\u13f3\ua4d6\u0261",
    "h": "\u0397\u041d\u04bb\u0570\u13bb\ua4e7",
    "i": "lL1|\u0131\u0399\u03b9\u0406\u0456\u04c0\u04cf\u13de\ua4e1\ua4f2",
    "j": "\u03f3\u0408\u0458\u13ab\ua4d9",
    "k": "\u039a\u03ba\u041a\u043a\u13e6\ua4d7",
    "m": "\u039c\u03fa\u041c\u043c\u13b7\ua4df",
    "n": "\u039d\u0578\ua4e0",
    "o": "0\u039f\u03bf\u041e\u043e\u0555\u0585\ua4f3",
    "p": "\u03a1\u03c1\u0420\u0440\u13e2\ua4d1",
    "q": "\u051a\u051b",
    "r": "\u13a1\ua4e3",
    "s": "\u0405\u0455\u054f\u13da\ua4e2",
    "t": "\u03a4\u0422\u13a2\ua4d4",
    "u": "\u03c5\u054d\u057d\ua4f4",
    "v": "\u03bd\u0474\u0475\u13d9\ua4e6",
    "w": "\u051c\u051d\u13b3\ua4ea",
    "x": "\u03a7\u0425\u0445\ua4eb",
    "y": "\u03a5\u0423\u0443\u04ae\ua4ec",
    "z": "\u0396\u13c3\ua4dc",
}
AS_LATIN = {ord(each): latin for latin, alikes in LOOK_ALIKES.items() for each in alikes}


def plain_name(text: str) -> str:
    """Remove invisible characters and those that reorder text. It is refused if nothing is left."""
    spaced = " ".join(BLANKS.sub("", text).split())
    kept = "".join(each for each in spaced if each in JOINERS or unicodedata.category(each) not in ("Cc", "Cf"))
    name = " ".join(kept.split()).strip(f" {JOINERS}")
    if not DECORATIONS.sub("", name).strip(f" {JOINERS}"):
        raise Invalid("A name needs something in it that can be seen.")
    return name


@lru_cache(maxsize=8192)
def likeness(name: str) -> str:
    """A key that is equal for two names that a hurried reader would confuse."""
    letters = []
    for each in DECORATIONS.sub("", BLANKS.sub("", unicodedata.normalize("NFKD", name))):
        if capital := SMALL_CAPITAL.fullmatch(unicodedata.name(each, "")):
            letters.append(capital[1])
        elif unicodedata.category(each)[0] not in "CPZ":
            letters.append(each)
    return "".join(letters).translate(AS_LATIN).casefold().translate(AS_LATIN).replace("rn", "m")


def unnumbered(name: str) -> str:
    return NUMBER.sub("", name)


def distinct(name: str, taken: Set[str]) -> str:
    """The name, or else the name with the first number that makes its likeness none of those taken."""
    stem = unnumbered(name)[: MAX_NAME - len(" (9999)")]
    numbered = (f"{stem} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if likeness(each) not in taken)


def tell_apart(game: Game, *things: T) -> list[T]:
    """Add a number to the name or mask that players see on each, if it looks like that of something else.

    Only what everyone sees is compared, so a number never reveals a hidden thing or a true name.
    """
    game.look()
    ids = {each.id for each in things}
    others = (each for kind in (Character, Landmate, Cover) for each in game.peek_all(kind) if each.id not in ids)
    taken = {likeness("GM"), *(likeness(public_name(each)) for each in others if is_listed(each))}
    for thing in things:
        if is_listed(thing):
            seen_as = distinct(public_name(thing), taken)
            taken.add(likeness(seen_as))
            if is_masked(thing):
                thing.mask = seen_as
            else:
                thing.name = seen_as
    return list(things)


def introduce(game: Game, things: list[Thing]) -> None:
    """Number those whom the party sees for the first time, so that no number tells of others still unseen."""
    for thing in things:
        if is_masked(thing):
            thing.mask = unnumbered(public_name(thing))
        else:
            thing.name = unnumbered(thing.name)
            if type(thing) is Character and thing.squad and not thing.id.startswith(thing.squad):
                _take_lowest_number(game, thing)
    tell_apart(game, *things)


def _take_lowest_number(game: Game, member: Character) -> None:
    """Exchange names with the first of the squad who is still unknown."""
    stem = member.name.rpartition(" ")[0]
    numbers = {
        each.id: int(number[1])
        for each in game.peek_all(Character)
        if each.squad == member.squad
        and (each.id == member.id or not is_listed(each))
        and (number := re.fullmatch(rf"{re.escape(stem)} (\d+)", each.name))
    }
    if member.id in numbers and (first := game.get(Character, min(numbers, key=numbers.__getitem__))):
        member.name, first.name = first.name, member.name

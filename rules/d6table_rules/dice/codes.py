"""Dice codes as people type them: `4D`, `4d6`, ` 4 d `, `4`, and for damage `5D+2`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from d6table_rules.values.limits import MAX_DICE, MAX_POINTS
from d6table_rules.values.refusal import Invalid

CODE = re.compile(r"(?P<dice>\d{1,30})? ?(?:(?P<d>d) ?(?P<sides>\d{1,30})?)? ?(?:(?P<sign>[+-]) ?(?P<add>\d{1,30}))?")
PASTED = str.maketrans({"\ufeff": None, "\u200b": None, "\u2212": "-", "\u2013": "-"})


class Damage(NamedTuple):
    dice: int
    add: int = 0


def _parse(code: str | int) -> Damage:
    text = " ".join(unicodedata.normalize("NFKC", str(code)).translate(PASTED).split())
    found = CODE.fullmatch(text.lower())
    if not found or not (found["dice"] or found["sides"]):
        raise Invalid(f"{text!r} is not a dice code. Write the number of dice, as in 4D.")
    if found["sides"] and int(found["sides"]) != 6:
        raise Invalid(f"{text!r} asks for {found['sides']}-sided dice, and this game rolls only six-sided ones.")
    dice, add = int(found["dice"] or 1), int(found["add"] or 0)
    if dice > MAX_DICE:
        raise Invalid(f"{text!r} is too many dice: a pool holds at most {MAX_DICE}.")
    if add > MAX_POINTS:
        raise Invalid(f"{text!r} adds too much: at most {MAX_POINTS:,}.")
    return Damage(dice, -add if found["sign"] == "-" else add)


@lru_cache(maxsize=256)
def damage_code(code: str | int) -> Damage:
    """`0D+2` is allowed, since a knife adds only pips to Strength."""
    damage = _parse(code)
    if not any(damage):
        raise Invalid(f"{code!r} is no damage at all. Roll at least 1D.")
    return damage


def pool_code(code: str | int) -> int:
    dice, add = _parse(code)
    if add:
        raise Invalid(f"A check is whole dice, so {code!r} cannot be rolled: only damage takes {add:+}. Try {dice}D.")
    if not dice:
        raise Invalid(f"{code!r} has no dice in it. Roll at least 1D.")
    return dice

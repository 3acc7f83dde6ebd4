"""Modifiers are data, and one resolver decides which of them apply to a roll."""

from collections.abc import Iterable, Set
from functools import lru_cache
from typing import Protocol

from d6table_rules.values.bounded import DiceCount, Label, Refs, Shift, Value
from d6table_rules.values.copies import replace


class Modifier(Value):
    source: Label = ""
    when: Refs = ()
    """It applies if the roll matches any of these, or always if there are none. `search+sight` needs both tags."""
    unless: Refs = ()
    dice: Shift = 0
    difficulty: Shift = 0
    boosts: Shift = 0
    damage: Shift = 0
    """Damage dice."""
    supplement: DiceCount = 0
    """Extra plain dice. Every two of their successes add one to the roll, if it has a success of its own."""


class Source(Protocol):
    """Whatever carries modifiers: a trait, a suit, an implant, a condition, a situation."""

    @property
    def name(self) -> str: ...

    @property
    def modifiers(self) -> tuple[Modifier, ...]: ...


class Effect(Value):
    """A source that a rule creates for one roll, with no entry in the catalogue."""

    name: str
    modifiers: tuple[Modifier, ...]


def resolve(sources: Iterable[Source], tags: Set[str]) -> list[Modifier]:
    """The modifiers that apply to a roll with these tags, each under its source's name."""
    return [
        replace(modifier, source=modifier.source or source.name, when=(), unless=())
        for source in sources
        for modifier in source.modifiers
        if (_matches(modifier.when, tags) if modifier.when else "roll" in tags)
        and not (modifier.unless and _matches(modifier.unless, tags))
    ]


def _matches(alternatives: tuple[str, ...], tags: Set[str]) -> bool:
    if not tags.isdisjoint(alternatives):
        return True
    combinations = _combinations(alternatives)
    return bool(combinations) and any(map(tags.__ge__, combinations))


@lru_cache(maxsize=1024)
def _combinations(alternatives: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(each.split("+")) for each in alternatives if "+" in each]

"""The catalogue: every skill, trait, weapon, suit and template, by id."""

import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

from d6table_rules.catalog import entries
from d6table_rules.values.bounded import Id, Value, title
from d6table_rules.values.refusal import NotFound

T = TypeVar("T")


class Catalog(Value):
    types: dict[Id, entries.CharacterType] = {}
    skills: dict[Id, entries.Skill] = {}
    moves: dict[Id, entries.Move] = {}
    traits: dict[Id, entries.Trait] = {}
    templates: dict[Id, entries.Template] = {}
    weapons: dict[Id, entries.Weapon] = {}
    ammunition: dict[Id, entries.Ammunition] = {}
    armor: dict[Id, entries.Armor] = {}
    landmates: dict[Id, entries.LandmateModel] = {}
    cover: dict[Id, entries.CoverModel] = {}
    scales: dict[Id, entries.Scale] = {}
    gear: dict[Id, entries.Gear] = {}
    implants: dict[Id, entries.ImplantModel] = {}
    ladders: dict[Id, entries.Ladder] = {}
    packages: dict[Id, entries.Package] = {}
    conditions: dict[Id, entries.ConditionModel] = {}
    situations: dict[Id, entries.Situation] = {}
    jobs: dict[Id, entries.Job] = {}

    def with_house(self, house: "Catalog") -> "Catalog":
        return Catalog(*(getattr(self, section) | getattr(house, section) for section in SECTIONS))


SECTIONS = Catalog.__struct_fields__


@cache
def rulebook() -> Catalog:
    sections: dict[str, Any] = {}
    for file in sorted(files(__package__).joinpath("data").iterdir(), key=lambda file: file.name):
        for section, listed in tomllib.loads(file.read_text("utf-8")).items():
            sections[section] = {id: {"name": title(id), **entry} for id, entry in listed.items()}
    return msgspec.convert(sections, Catalog)


def look_up(section: Mapping[str, T], id: str, what: str) -> T:
    if id in section:
        return section[id]
    raise NotFound(f"There is no {what} {id!r}.{suggestion(id, section)}")


def suggestion(id: str, known: Iterable[str]) -> str:
    folded = {each.casefold(): each for each in known}
    close = get_close_matches(id.casefold(), folded, n=1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""

"""The catalogue: every skill, trait, weapon, suit and template, by id."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

from d6table_rules import listings
from d6table_rules.refusal import NotFound
from d6table_rules.values import Id, Value, title

T = TypeVar("T")


class Catalog(Value):
    types: dict[Id, listings.CharacterType] = {}
    skills: dict[Id, listings.Skill] = {}
    moves: dict[Id, listings.Move] = {}
    traits: dict[Id, listings.Trait] = {}
    templates: dict[Id, listings.Template] = {}
    weapons: dict[Id, listings.Weapon] = {}
    ammunition: dict[Id, listings.Ammunition] = {}
    armor: dict[Id, listings.Armor] = {}
    landmates: dict[Id, listings.LandmateModel] = {}
    cover: dict[Id, listings.CoverModel] = {}
    scales: dict[Id, listings.Scale] = {}
    gear: dict[Id, listings.Gear] = {}
    implants: dict[Id, listings.ImplantModel] = {}
    ladders: dict[Id, listings.Ladder] = {}
    packages: dict[Id, listings.Package] = {}
    conditions: dict[Id, listings.ConditionModel] = {}
    situations: dict[Id, listings.Situation] = {}
    jobs: dict[Id, listings.Job] = {}

    def with_house(self, house: "Catalog") -> "Catalog":
        return Catalog(*(getattr(self, section) | getattr(house, section) for section in SECTIONS))


SECTIONS = Catalog.__struct_fields__


@cache
def rulebook() -> Catalog:
    sections: dict[str, Any] = {}
    for file in sorted(files(__package__).joinpath("data").iterdir(), key=lambda file: file.name):
        for section, entries in tomllib.loads(file.read_text("utf-8")).items():
            sections[section] = {id: {"name": title(id), **entry} for id, entry in entries.items()}
    return msgspec.convert(sections, Catalog)


def look_up(section: Mapping[str, T], id: str, what: str) -> T:
    if id in section:
        return section[id]
    raise NotFound(f"There is no {what} {id!r}.{suggestion(id, section)}")


def suggestion(id: str, known: Mapping[str, object] | tuple[str, ...]) -> str:
    close = get_close_matches(id.lower(), list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""

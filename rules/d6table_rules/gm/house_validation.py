"""Checks house entries against the rest of the catalogue, so that none that loads can break a rule later."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from d6table_rules.catalog import entries
from d6table_rules.catalog.rulebook import SECTIONS, Catalog, look_up, rulebook
from d6table_rules.catalog.tags import all_tags, misspelt, tags_in
from d6table_rules.characters.pools import listing
from d6table_rules.dice.codes import damage_code
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.budgets import misfits
from d6table_rules.model.records import Character, Encounter
from d6table_rules.values.bounded import ATTRIBUTES
from d6table_rules.values.labels import label
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import Invalid, Refusal

SOLD = ("weapons", "ammunition", "armor", "landmates", "gear", "implants", "packages")
UNARMED = ("brawling", "martial-arts")


def entry_name(section: str, id: str) -> str:
    return f"{label(id)} (under {label(section)})"


@contextmanager
def _at(step: str) -> Iterator[None]:
    """Puts a step in front of a mistake's place, as in `Handgun (under Weapons), Damage: ...`."""
    try:
        yield
    except Mistake as mistake:
        raise Mistake(f"{step}, {mistake}") from None
    except Refusal as refusal:
        raise Mistake(f"{step}: {refusal}") from None


class Mistake(Invalid):
    """A refusal whose message starts with where in the file it is."""


def _require(field: str, holds: object, rule: str) -> None:
    if not holds:
        raise Mistake(f"{label(field)}: {rule}.")


def _known(field: str, ids: Iterable[str | None], section: Mapping[str, object], what: str) -> None:
    with _at(label(field)):
        for id in ids:
            if id is not None:
                look_up(section, id, what)


def _rising(values: Iterable[float]) -> bool:
    values = list(values)
    return values == sorted(values)


def _check_tags(field: str, used: Iterable[str], tags: tuple[str, ...]) -> None:
    if cause := misspelt(used, tags):
        raise Mistake(f"{label(field)}: {cause}")


def _check_shared(catalog: Catalog, section: str, id: str, entry: Any) -> None:
    """The fields that several sections have."""
    _require("name", entry.name.strip(), "a name cannot be blank")
    if section in SOLD:
        for other in SOLD:
            _require(
                "heading", other == section or id not in getattr(catalog, other), f"it is under {label(other)} already"
            )
    for field in ("damage", "burst", "auto", "slug"):
        if code := getattr(entry, field, None):
            with _at(label(field)):
                damage_code(code)
    bands = getattr(entry, "blast", ())
    _require("blast", _rising(band.metres for band in bands), "the bands run outwards")
    with _at("Blast"):
        for band in bands:
            damage_code(band.damage)
    ranges = getattr(entry, "ranges", None) or ()
    _require("ranges", _rising(ranges), "they run from the start of short range to the end of long range")
    if thresholds := getattr(entry, "thresholds", None):
        full = getattr(entry, "hit_points", entry.armor_value)
        _require("thresholds", _rising((*thresholds[::-1], full - 1)), f"they run downwards, from below {full}")
    _known("scale", [getattr(entry, "scale", None)], catalog.scales, "scale")
    _known("skill", [getattr(entry, "skill", None)], catalog.skills, "skill")


def _check_weapon(game: Game, id: str, weapon: entries.Weapon) -> None:
    _require("heading", id not in UNARMED, "that is the name of an unarmed attack")
    _require("damage", weapon.damage, "a weapon needs damage, as in 4D")
    _require("ranges", weapon.ranges or weapon.difficulty, "a gun needs ranges, and a melee weapon a difficulty")
    _require("falloff", not 0 < weapon.falloff < 1, "it is at least 1 metre, or 0 for none")
    with _at("Specialisation"):
        listing(game, weapon.rolls)


def _check_skill(game: Game, id: str, skill: entries.Skill, tags: tuple[str, ...]) -> None:
    _require("heading", id not in ATTRIBUTES, "a skill cannot have an attribute's name")
    _known("prerequisites", skill.prerequisites, game.catalog.skills, "skill")
    _known("opposed_by", [skill.opposed_by], game.catalog.skills, "skill")
    _check_tags("adds_to", (tag for each in skill.adds_to for tag in each.split("+")), tags)
    if original := rulebook().skills.get(id):
        # The rules roll these by themselves, for anyone, and some of them by a specialisation.
        _require("advanced", original.advanced or not skill.advanced, "a rulebook skill cannot become advanced")
        _require("specialisations", skill.specialisations or not original.specialisations, "it must keep at least one")
    if not skill.specialisations:
        for name in (encounter.specialists.get(id) for encounter in game.all(Encounter)):
            _require("specialisations", not name, f"{name} has one, so it must keep at least one")
        for character in game.all(Character):
            specialised = any(each.startswith(f"{id}:") for each in character.skills)
            _require("specialisations", not specialised, f"{character.name} has one, so it must keep at least one")


def _check_template(game: Game, template: entries.Template) -> None:
    catalog = game.catalog
    _known("type", [template.type], catalog.types, "character type")
    _known("traits", template.traits, catalog.traits, "trait")
    _known("moves", template.moves, catalog.moves, "move")
    _known("weapons", template.weapons, catalog.weapons, "weapon")
    _known("armor", [template.armor], catalog.armor, "armour")
    _known("gear", template.gear, catalog.gear | catalog.ammunition, "gear")
    _known("job", [template.job], catalog.jobs, "job")
    with _at("Skills"):
        for id in template.skills:
            if not listing(game, id):
                raise Invalid(f"{id!r} is an attribute, not a skill.")
    with _at("Implants"):
        problems = misfits(game, catalog.types[template.type or "human"], template)
    _require("implants", not problems, "; ".join(problems))


def _check(game: Game, section: str, id: str, entry: object, tags: tuple[str, ...]) -> None:
    catalog = game.catalog
    _check_shared(catalog, section, id, entry)
    _check_tags("modifiers", tags_in(entry), tags)
    match entry:
        case entries.Weapon():
            _check_weapon(game, id, entry)
        case entries.Skill():
            _check_skill(game, id, entry, tags)
        case entries.Move():
            _known("inflicts", entry.inflicts, catalog.conditions, "condition")
            _known("on_miss", [entry.on_miss], catalog.conditions, "condition")
        case entries.CharacterType():
            bodies = {id: each for id, each in catalog.packages.items() if each.part == "full-body"}
            _known("body", [entry.body], bodies, "full-body package")
        case entries.ImplantModel():
            dice = {str(count) for count in range(1, MAX_DICE + 1)}
            _require("ratings", entry.ratings.keys() <= dice, f"each is a number of dice from 1 to {MAX_DICE}")


def validate_house(game: Game, house: Catalog) -> None:
    """Check all the table's entries, as a new one can invalidate an old one. Templates use the rest, so go last."""
    tags = all_tags(game.catalog)
    for section in SECTIONS:
        for id, entry in getattr(house, section).items():
            with _at(entry_name(section, id)):
                _check(game, section, id, entry, tags)
    for id, template in game.catalog.templates.items():
        with _at(entry_name("templates", id)):
            _check_template(game, template)

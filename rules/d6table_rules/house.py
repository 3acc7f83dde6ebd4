"""House content: a table's own weapons, suits, skills, traits and templates, from a TOML file."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
from msgspec import Meta

from d6table_rules import listings
from d6table_rules.catalog import SECTIONS, Catalog, look_up, suggestion
from d6table_rules.characters import creation
from d6table_rules.characters.pools import listing, skill_id
from d6table_rules.dice.codes import damage_code
from d6table_rules.game import Game
from d6table_rules.limits import MAX_THINGS
from d6table_rules.records import Character, House
from d6table_rules.references import check_references
from d6table_rules.refusal import Invalid, Refusal
from d6table_rules.rule import Args, Result, rule
from d6table_rules.values import ATTRIBUTES, Id, title

ENTRY_TYPES = {section: get_args(hint)[1] for section, hint in get_type_hints(Catalog).items()}
OPEN_SECTIONS = tuple(section for section in SECTIONS if section not in ("ladders", "packages"))
FIELD = re.compile(r" - at `\$\.?(.*)`$")


class Load(Args, kw_only=True):
    toml: Annotated[str, Meta(max_length=60_000)]
    """The text of the file."""


def _tidied(table: Any, where: str, joiner: str) -> dict[str, Any]:
    """`Laser Rifle` is `laser-rifle`, and `Armor Value` is `armor_value`."""
    if not isinstance(table, dict):
        raise Invalid(f"{where} should be a TOML table, with a heading such as [weapons.laser-rifle].")
    tidy = {skill_id(key).replace("-", joiner): value for key, value in table.items()}
    if len(tidy) < len(table):
        raise Invalid(f"{where} has the same name twice, in different spellings.")
    return tidy


def _entry(section: str, id: str, fields: Any, known: Mapping[str, object]) -> object:
    """An entry that exists keeps the fields the file leaves out."""
    where = f"{section}.{id}"
    old = msgspec.to_builtins(known[id]) if id in known else {"name": title(id)}
    try:
        msgspec.convert(id, Id)
    except msgspec.ValidationError:
        raise Invalid(f"{where}: an id is up to 64 letters a to z, digits and hyphens.") from None
    try:
        return msgspec.convert(old | _tidied(fields, where, "_"), ENTRY_TYPES[section])
    except msgspec.ValidationError as error:
        field = FIELD.search(str(error))
        raise Invalid(f"{where}{f'.{field[1]}' if field else ''}: {FIELD.sub('', str(error))}.") from None


def _parse(game: Game, text: str) -> Catalog:
    try:
        sections = _tidied(tomllib.loads(text.removeprefix("\ufeff")), "The file", "-")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Invalid(f"That is not valid TOML: {error}.") from None
    parsed: dict[str, Any] = {}
    for section, entries in sections.items():
        if section not in OPEN_SECTIONS:
            raise Invalid(
                f"There is no section {section!r}.{suggestion(section, OPEN_SECTIONS)} "
                f"The sections are {', '.join(OPEN_SECTIONS)}."
            )
        known = getattr(game.catalog, section)
        parsed[section] = {
            id: _entry(section, id, fields, known) for id, fields in _tidied(entries, section, "-").items()
        }
    if not any(parsed.values()):
        raise Invalid("The file has no entries. One starts with a heading such as [weapons.laser-rifle].")
    return Catalog(**parsed)


def _descending(values: tuple[float, ...]) -> bool:
    return list(values) == sorted(values, reverse=True)


def _check(game: Game, id: str, entry: object) -> Iterator[str]:
    """Checks an entry against the rest of the catalogue, yielding each field's name before checking it."""
    catalog = game.catalog
    for field in ("damage", "burst", "auto", "slug"):
        if code := getattr(entry, field, None):
            yield field
            damage_code(code)
    for band in getattr(entry, "blast", ()):
        yield "blast"
        damage_code(band.damage)
    if ranges := getattr(entry, "ranges", None):
        yield "ranges"
        _require(_descending(ranges[::-1]), "they run from the start of short range to the end of long range")
    if thresholds := getattr(entry, "thresholds", None):
        yield "thresholds"
        full = entry.hit_points if isinstance(entry, listings.LandmateModel) else getattr(entry, "armor_value", 0)
        _require(_descending((full - 1, *thresholds)), f"they run downwards, from below {full}")
    if scale := getattr(entry, "scale", None):
        yield "scale"
        look_up(catalog.scales, scale, "scale")
    match entry:
        case listings.Weapon() | listings.LandmateModel():
            yield "skill"
            look_up(catalog.skills, entry.skill, "skill")
            if isinstance(entry, listings.Weapon):
                yield "ranges"
                _require(entry.ranges or entry.difficulty, "a gun needs ranges, and a melee weapon a difficulty")
                yield "damage"
                damage_code(entry.damage)
                yield "specialisation"
                listing(game, entry.rolls)
        case listings.Skill():
            yield "attribute"
            _require(id not in ATTRIBUTES, "a skill cannot have an attribute's name")
            yield "prerequisites"
            for needed in entry.prerequisites:
                look_up(catalog.skills, needed, "skill")
        case listings.Move():
            for field, ids in (("inflicts", entry.inflicts), ("on_miss", filter(None, [entry.on_miss]))):
                yield field
                for each in ids:
                    look_up(catalog.conditions, each, "condition")
        case listings.CharacterType() if entry.body:
            yield "body"
            look_up(catalog.packages, entry.body, "package")
        case listings.ImplantModel():
            yield "ratings"
            _require(all(rating.isdecimal() for rating in entry.ratings), "each is a number of dice")
        case listings.Template():
            yield ""
            restore = game.savepoint()
            creation.make(game, creation.Create(name=id, template=id, body_points=1, hidden=True))
            restore()


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise Invalid(f"{rule}.")


@rule("content.load", "gm")
def load(game: Game, args: Load) -> Result:
    """Add to or change this table's catalogue. A mistake names its entry and field, and nothing is loaded."""
    added, house = _parse(game, args.toml), game.get(House, "house")
    house = game.put(House(catalog=house.catalog.with_house(added) if house else added))
    if sum(len(getattr(house.catalog, section)) for section in SECTIONS) > MAX_THINGS:
        raise Invalid(f"A table holds at most {MAX_THINGS:,} entries of house content.")
    names = []
    for section in SECTIONS:
        for id, entry in getattr(added, section).items():
            names.append(where := f"{section}.{id}")
            try:
                for field in _check(game, id, entry):
                    where = f"{section}.{id}.{field}".rstrip(".")
            except Refusal as refusal:
                raise Invalid(f"{where}: {refusal}") from None
    if added.skills:
        for character in game.all(Character):
            check_references(game, character)
    game.log("content", None, f"loads house content: {', '.join(names[:20])}{' and more' * (len(names) > 20)}")
    return {"entries": names}

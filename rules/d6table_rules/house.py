"""House content: a table's own weapons, suits, skills, traits and templates, from a TOML file."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
from msgspec import Meta

from d6table_rules.catalog import SECTIONS, Catalog, suggestion
from d6table_rules.characters.pools import skill_id
from d6table_rules.game import Game
from d6table_rules.limits import MAX_THINGS
from d6table_rules.lives.traits import start_routines
from d6table_rules.prompts import holding_up
from d6table_rules.proofreading import proofread
from d6table_rules.records import Character, House
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import Args, Result, rule
from d6table_rules.values import Id, title

ENTRY_TYPES = {section: get_args(hint)[1] for section, hint in get_type_hints(Catalog).items()}
OPEN_SECTIONS = tuple(section for section in SECTIONS if section not in ("ladders", "packages"))
AN_ID = "an id is up to 64 lower-case letters a to z, digits and hyphens"
FIELD = re.compile(r" - at (?:`key` in )?`\$(.*)`$")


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
        raise Invalid(f"{where}: {AN_ID}.") from None
    fields, shape = _tidied(fields, where, "_"), ENTRY_TYPES[section]
    for field in fields:
        if field not in shape.__struct_fields__:
            raise Invalid(f"{where}.{field}: there is no such field.{suggestion(field, shape.__struct_fields__)}")
    try:
        return msgspec.convert(old | fields, shape)
    except msgspec.ValidationError as error:
        path = FIELD.search(str(error))
        cause = AN_ID if "matching regex" in str(error) else FIELD.sub("", str(error))
        raise Invalid(f"{where}{path[1].replace('[...]', '') if path else ''}: {cause}.") from None


def _parse(game: Game, text: str) -> Catalog:
    try:
        sections = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise Invalid(f"That is not valid TOML: {error}.") from None
    parsed: dict[str, Any] = {}
    for heading, entries in sections.items():
        section = skill_id(heading)
        if section not in OPEN_SECTIONS:
            raise Invalid(
                f"There is no section {section!r}.{suggestion(section, OPEN_SECTIONS)} "
                f"The sections are {', '.join(OPEN_SECTIONS)}."
            )
        known = getattr(game.catalog, section)
        for id, fields in _tidied(entries, section, "-").items():
            if id in parsed.setdefault(section, {}):
                raise Invalid(f"{section}.{id} is in the file twice, in different spellings.")
            parsed[section][id] = _entry(section, id, fields, known)
    if not parsed:
        raise Invalid("The file has no entries. One starts with a heading such as [weapons.laser-rifle].")
    return Catalog(**parsed)


@rule("content.load", "gm", timeless=True)
def load(game: Game, args: Load) -> Result:
    """Add to or change this table's catalogue. A mistake names its entry and field, and nothing is loaded."""
    if holding_up(game):
        raise AgainstRules("A roll is waiting on a prompt, and its figures must not change. Answer or skip it first.")
    added, house = _parse(game, args.toml), game.get(House, "house")
    house = game.put(House(catalog=house.catalog.with_house(added) if house else added))
    if sum(len(getattr(house.catalog, section)) for section in SECTIONS) > MAX_THINGS:
        raise Invalid(f"A table holds at most {MAX_THINGS:,} entries of house content.")
    proofread(game, house.catalog)
    if added.types or added.armor:
        for character in game.all(Character):
            start_routines(game, character)
    names = [f"{section}.{id}" for section in SECTIONS for id in getattr(added, section)]
    game.log("content", None, f"loads house content: {', '.join(names[:20])}{' and more' * (len(names) > 20)}")
    return {"entries": names}

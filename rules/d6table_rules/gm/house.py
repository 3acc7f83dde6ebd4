"""House content: a table's own weapons, suits, skills, traits and templates, from a TOML file."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
from msgspec import Meta

from d6table_rules.catalog.rulebook import SECTIONS, Catalog, suggestion
from d6table_rules.catalog.spelling import field_name, tidied
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import Args, rule
from d6table_rules.gm.house_validation import entry_name, validate_house
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character, House
from d6table_rules.values.bounded import Value, as_id, title
from d6table_rules.values.labels import label
from d6table_rules.values.limits import MAX_THINGS
from d6table_rules.values.refusal import AgainstRules, Invalid
from d6table_rules.values.validation import checked, quoted, shape_of

ENTRY_TYPES = {section: get_args(hint)[1] for section, hint in get_type_hints(Catalog).items()}
OPEN_SECTIONS = tuple(section for section in SECTIONS if section not in ("ladders", "packages"))


class Load(Args, kw_only=True):
    toml: Annotated[str, Meta(max_length=60_000)]


class ContentLoaded(Value):
    entries: list[str]
    """Each as its section, a dot and its id."""


def _table(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Invalid(f"{where} needs a heading of its own, in square brackets, with its entries or fields below.")
    return value


def _entry(section: str, id: str, fields: Any, known: Mapping[str, object]) -> object:
    """An entry that exists keeps the fields the file leaves out."""
    where, kind = entry_name(section, id), ENTRY_TYPES[section]
    old = msgspec.to_builtins(known[id]) if id in known else {"name": title(id)}
    return checked(old | tidied(_table(fields, where), shape_of(kind), where), kind, f"{where}: ")


def _parse(game: Game, text: str) -> Catalog:
    try:
        sections = tomllib.loads(re.sub("\r\n?", "\n", text.removeprefix("\ufeff")).replace("\N{NO-BREAK SPACE}", " "))
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f'That is not valid TOML: {error}. Text goes in straight quotes, as in "4D".') from None
    except (ValueError, RecursionError):
        raise Invalid("That is not valid TOML: a number is too long, or brackets go too deep.") from None
    parsed: dict[str, Any] = {}
    for heading, entries in sections.items():
        section = field_name(heading)
        if section not in OPEN_SECTIONS:
            raise Invalid(
                f"There is no section {quoted(heading)}.{suggestion(section, OPEN_SECTIONS)} "
                f"The sections are {', '.join(OPEN_SECTIONS)}."
            )
        known = getattr(game.catalog, section)
        for name, fields in _table(entries, label(section)).items():
            id = as_id(name, f"heading under {label(section)}")
            if id in parsed.setdefault(section, {}):
                raise Invalid(f"{entry_name(section, id)} is in the file twice, in different spellings.")
            parsed[section][id] = _entry(section, id, fields, known)
    if not parsed:
        raise Invalid("The file has no entries. Each starts with a heading in square brackets.")
    return Catalog(**parsed)


@rule("content.load", "gm", timeless=True)
def load(game: Game, args: Load) -> ContentLoaded:
    """Add to or change this table's catalogue. A mistake names its entry and field, and nothing is loaded."""
    if holding_up(game):
        raise AgainstRules("A roll is waiting on a prompt, and its figures must not change. Answer or skip it first.")
    added, house = _parse(game, args.toml), game.get(House, "house")
    house = game.put(House(catalog=house.catalog.with_house(added) if house else added))
    if sum(len(getattr(house.catalog, section)) for section in SECTIONS) > MAX_THINGS:
        raise Invalid(f"A table holds at most {MAX_THINGS:,} entries of house content.")
    validate_house(game, house.catalog)
    if added.types or added.armor:
        for character in game.all(Character):
            start_routines(game, character)
    names = [entry.name for section in SECTIONS for entry in getattr(added, section).values()]
    game.log("content", None, f"loads house content: {', '.join(names[:20])}{' and more' * (len(names) > 20)}")
    return ContentLoaded([f"{section}.{id}" for section in SECTIONS for id in getattr(added, section)])

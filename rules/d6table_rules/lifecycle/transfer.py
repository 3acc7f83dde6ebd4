"""Moving a character from one table to another, as a JSON file."""

import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from d6table_rules.catalog.spelling import tidied
from d6table_rules.characters.inventory import set_disabled
from d6table_rules.characters.references import check_owners, check_references
from d6table_rules.characters.wounds import set_body_points
from d6table_rules.combat.order import clear_fight_state
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import page_kinds, unpack
from d6table_rules.engine.projection import as_known, portable_pages
from d6table_rules.engine.rule import Args, ForCharacter, query, rule
from d6table_rules.lifecycle.creation import CharacterCreated
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.labels import label
from d6table_rules.values.refusal import Invalid
from d6table_rules.values.validation import checked, shape_of

FORMAT = 1
MISTAKE = "That character file has a mistake. "


class CharacterFile(Value):
    d6table_character: int
    character: Character
    pages: dict[str, dict[str, Any]] = {}


class CharacterExported(Value):
    json: str


def _detached(character: Character) -> Character:
    """A copy without what ties the character to this table, its clock, its map or a fight."""
    copy = replace(character, owners=(), squad=None, landmate=None, conditions={}, due={}, purchases={}, jury_rigged=())
    copy.at, copy.unseen, copy.last_seen, copy.portrait = None, False, None, None
    clear_fight_state(copy)
    return copy


@query("character.export", "owner")
def export(game: Game, args: ForCharacter) -> CharacterExported:
    """The character as the `json` text of a file, without what ties them to this table and its clock."""
    character = game.find(Character, args.character)
    # A jury-rig's timer is not exported, so the repair is undone rather than left to last for ever.
    for key in character.jury_rigged:
        set_disabled(game, character, key, disabled=True)
    file = CharacterFile(FORMAT, _detached(as_known(game, character)), portable_pages(game, character))
    return CharacterExported(msgspec.json.format(msgspec.json.encode(file)).decode() + "\n")


class Import(Args, kw_only=True):
    json: Annotated[str, Meta(max_length=60_000)]
    owners: Refs = ()


def _read(text: str) -> CharacterFile:
    data = text.removeprefix("\ufeff").encode()
    try:
        content = msgspec.json.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        where = f" at line {len(data[: int(byte[1]) + 1].splitlines())}" if byte else ""
        raise Invalid(f"That is not a character file, or it is damaged{where}. Export the character again.") from None
    version = content.get("d6table_character") if isinstance(content, dict) else None
    if type(version) is not int:
        raise Invalid("That is not a character file. Choose one that was exported from a character's sheet.")
    if version > FORMAT:
        raise Invalid("That character file is from a newer d6table. Upgrade to import it.")
    return checked(tidied(content, shape_of(CharacterFile), "That character file"), CharacterFile, MISTAKE)


def _check_pages(character: Character, pages: dict[str, dict[str, Any]]) -> None:
    for collection, kind in page_kinds().items():
        if collection in pages:
            checked(pages[collection] | {"id": character.id}, kind, f"{MISTAKE}On the page {label(collection)}: ")


@rule("character.import", "gm", timeless=True)
def bring_in(game: Game, args: Import) -> CharacterCreated:
    """Bring in a character from a file. House content that they use must be loaded first."""
    file = _read(args.json)
    check_owners(game, args.owners)
    character = replace(_detached(file.character), id=game.new_id(Character), owners=args.owners)
    check_references(game, character)
    if character.body_points > character.max_body_points or character.body_armor > character.armor_value:
        raise Invalid(f"{MISTAKE}Body Points are above their maximum, or body armour is above the Armour Value.")
    # Start from unhurt, so that `set_body_points` starts the timers for the state they are really in.
    character = game.put(replace(character, wound_state="dead" if character.wound_state == "dead" else "unhurt"))
    _check_pages(character, file.pages)
    unpack(game, character, file.pages)
    set_body_points(game, character, character.body_points)
    start_routines(game, character)
    game.log("scene", character, "enters the scene")
    return CharacterCreated(character.id)

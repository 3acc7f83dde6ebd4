"""Moving a character from one table to another, as a JSON file."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from d6table_rules.characters.inventory import set_disabled
from d6table_rules.characters.references import check_owners, check_references
from d6table_rules.characters.wounds import set_body_points
from d6table_rules.combat.order import OUT_OF_THE_FIGHT
from d6table_rules.game import Game
from d6table_rules.lives.traits import start_routines
from d6table_rules.pages import packed, unpack
from d6table_rules.records import Character
from d6table_rules.refusal import Invalid
from d6table_rules.rule import Args, ForCharacter, Result, query, rule
from d6table_rules.values import Refs, Value

FORMAT = 1
LEFT_BEHIND: dict[str, Any] = {
    "owners": (),
    "squad": None,
    "landmate": None,
    "conditions": {},
    "due": {},
    "jury_rigged": (),
    **OUT_OF_THE_FIGHT,
}


class CharacterFile(Value):
    d6table_character: int
    character: Character
    pages: dict[str, dict[str, Any]] = {}


class _AnyVersion(msgspec.Struct):
    d6table_character: int


@query("character.export", "owner")
def export(game: Game, args: ForCharacter) -> Result:
    """The character as the `json` text of a file, without what ties them to this table and its clock."""
    character = game.own(Character, args.character)
    # A stopgap stays behind with the clock that ends it, or it would hold for good.
    for key in character.jury_rigged:
        character = set_disabled(game, character, key, disabled=True)
    character = replace(character, gm_notes=character.gm_notes if game.is_gm else "", **LEFT_BEHIND)
    file = CharacterFile(FORMAT, character, packed(game, character))
    return {"json": msgspec.json.format(msgspec.json.encode(file)).decode() + "\n"}


class Import(Args, kw_only=True):
    json: Annotated[str, Meta(max_length=60_000)]
    """The text of the file."""
    owners: Refs = ()


@rule("character.import", "gm", timeless=True)
def bring_in(game: Game, args: Import) -> Result:
    """Bring in a character from a file. House content that they use must be loaded first."""
    try:
        text = args.json.removeprefix("\ufeff")
        if msgspec.json.decode(text, type=_AnyVersion).d6table_character > FORMAT:
            raise Invalid("That character file is from a newer d6table. Upgrade to import it.")
        file = msgspec.json.decode(text, type=CharacterFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"That is not a character file: {error}.") from None
    check_owners(game, args.owners)
    character = replace(file.character, id=game.new_id(Character), **LEFT_BEHIND | {"owners": args.owners})
    check_references(game, character)
    if character.body_points > character.max_body_points or character.body_armor > character.armor_value:
        raise Invalid("In that file body_points is above max_body_points, or body_armor above armor_value.")
    # From unhurt, so that the clock is set for whatever state they are really in.
    game.put(replace(character, wound_state="dead" if character.wound_state == "dead" else "unhurt"))
    try:
        unpack(game, character, file.pages)
    except msgspec.ValidationError as error:
        raise Invalid(f"A page in that character file is wrong: {error}.") from None
    game.log("scene", start_routines(game, set_body_points(game, character, character.body_points)), "enters the scene")
    return {"id": character.id}

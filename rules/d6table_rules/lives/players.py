"""A player and their character: taking one, giving it up, and the settings that are theirs to choose."""

from typing import Literal

from d6table_rules.characters.wounds import start_rest
from d6table_rules.copies import all_but
from d6table_rules.game import Game
from d6table_rules.hooks import Hook
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Forbidden, Invalid
from d6table_rules.rule import ForCharacter, rule
from d6table_rules.values import Name, Note

TAKEN: Hook[[Character], None] = Hook()
"""The character may have a player now who did not before."""
RELEASING: Hook[[Character], None] = Hook()
"""A handler may refuse it."""


@rule("character.take", "player", timeless=True)
def take(game: Game, args: ForCharacter) -> None:
    """Play a player character that nobody plays yet."""
    character = game.find(Character, args.character)
    if character.npc:
        raise Forbidden(f"{game.name(character)} is an NPC, and the GM's to play.")
    if character.owners:
        raise AgainstRules(f"{game.name(character)} has a player already. The GM can change that.")
    game.log("seat", None, "takes", game.update(character, owners=(game.seat.id,)))
    TAKEN(game, game.latest(character))


@rule("character.release", "owner", timeless=True)
def release(game: Game, args: ForCharacter) -> None:
    """Stop playing a character. From the GM, it frees the character of all its players."""
    character = game.own(Character, args.character)
    RELEASING(game, character)
    game.log("seat", None, "releases", character)
    game.update(character, owners=() if game.is_gm else all_but(character.owners, game.seat.id))


class Settings(ForCharacter, kw_only=True):
    name: Name | None = None
    notes: Note | None = None
    reactions: Literal["ask", "auto", "never"] | None = None
    """`auto` reacts as an NPC would."""
    points_prompt: Literal["when-losing", "always", "never"] | None = None
    rest: Literal["resting", "active", "twice-as-long"] | None = None
    """How they spend the days while hurt."""


@rule("character.update", "owner", timeless=True)
def update(game: Game, args: Settings) -> None:
    """Change a character's name, notes or standing answers."""
    before = game.own(Character, args.character)
    fields = {
        field: value
        for field in ("name", "notes", "reactions", "points_prompt", "rest")
        if (value := getattr(args, field)) is not None
    }
    if args.name:
        fields["name"] = args.name.strip()
    if not fields:
        raise Invalid("Nothing to change: give a name, notes, reactions, points_prompt or rest.")
    character = game.update(before, **fields)
    if character.rest != before.rest and "rest" in character.due:
        start_rest(game, character)
    game.log_privately("sheet", character, f"has new {', '.join(fields).replace('_', ' ')}")

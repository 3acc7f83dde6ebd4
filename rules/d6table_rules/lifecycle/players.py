"""A player and their character: taking one, giving it up, and the settings that are theirs to choose."""

from typing import Literal

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.wounds import start_rest
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.names import plain_name, tell_apart
from d6table_rules.engine.rule import AnyCharacter, Args, ForCharacter, rule
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Name, Note, Ref
from d6table_rules.values.copies import all_but
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

TAKEN: Hook[[Character], None] = Hook()
"""The character was just created or taken, and so may have a new player."""
RELEASING: Hook[[Character], None] = Hook()
"""A handler may refuse it."""


class Take(Args, kw_only=True):
    character: AnyCharacter


@rule("character.take", "player", timeless=True)
def take(game: Game, args: Take) -> None:
    """Play a player character that nobody plays yet."""
    character = game.find(Character, args.character)
    if character.npc:
        raise Forbidden(f"{game.name(character)} is an NPC, and the GM's to play.")
    if character.owners:
        raise AgainstRules(f"{game.name(character)} has a player already. The GM can change that.")
    character.owners = (game.seat.id,)
    game.log("seat", None, "takes", character)
    TAKEN(game, character)


@rule("character.release", "owner", timeless=True)
def release(game: Game, args: ForCharacter) -> None:
    """Stop playing a character. From the GM, it frees the character of all its players."""
    character = game.find(Character, args.character)
    if not character.owners:
        raise AgainstRules(f"Nobody plays {character.name}.")
    RELEASING(game, character)
    if game.is_gm:
        game.warn(f"Whoever plays {character.name} loses them, and any player may then take them.")
    elif character.npc or all_but(character.owners, game.seat.id):
        game.warn(f"You stop playing {character.name}, and only the GM can give them back to you.")
    else:
        game.warn(f"You stop playing {character.name}, and any player may then take them.")
    game.log("seat", None, "releases", character)
    character.owners = () if game.is_gm else all_but(character.owners, game.seat.id)


SETTINGS = {
    "name": "name",
    "notes": "notes",
    "emblem": "emblem",
    "reactions": "way of reacting",
    "points_prompt": "Character Points prompt",
    "rest": "way of resting",
}


class Settings(ForCharacter, kw_only=True):
    name: Name | None = None
    notes: Note | None = None
    emblem: Ref | None = None
    """What their token shows: the emblem of any template."""
    reactions: Literal["when-it-helps", "ask", "auto", "never"] | None = None
    """When attacked: ask only when a reaction beats standing still, always ask, react as an NPC would, or never."""
    points_prompt: Literal["when-losing", "always", "never"] | None = None
    """When they are asked about spending Character Points on an attack or a defence."""
    rest: Literal["resting", "active", "twice-as-long"] | None = None
    """How they spend the days while hurt."""


@rule("character.update", "owner", timeless=True)
def update(game: Game, args: Settings) -> None:
    """Change a character's name, notes, emblem or standing answers."""
    character = game.find(Character, args.character)
    if all(getattr(args, field) is None for field in SETTINGS):
        raise Invalid("Nothing to change: give a name, notes or a standing answer.")
    before = character.copy()
    character.name = plain_name(args.name) if args.name else character.name
    character.notes = character.notes if args.notes is None else args.notes
    if args.emblem is not None:
        look_up(game.catalog.templates, args.emblem, "template")
        character.emblem = args.emblem
    character.reactions = args.reactions or character.reactions
    character.points_prompt = args.points_prompt or character.points_prompt
    character.rest = args.rest or character.rest
    if not (changed := [field for field in SETTINGS if getattr(character, field) != getattr(before, field)]):
        return
    if "name" in changed and not game.is_gm:
        tell_apart(game, character)
    if "rest" in changed and "rest" in character.due:
        start_rest(game, character)
    game.log_privately("sheet", character, f"changes their {' and '.join(SETTINGS[field] for field in changed)}")

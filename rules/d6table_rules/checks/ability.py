"""Whether a character is able to roll."""

from d6table_rules.characters.conditions import hindrance, incapacity
from d6table_rules.characters.pools import can_try, is_enduring
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import AgainstRules


def require_able(game: Game, character: Character, pool: Pool) -> None:
    """Refuse a chosen roll by one who cannot act. Any living one may roll to endure, or by the GM's order."""
    if character.wound_state != "dead" and (game.is_gm or "enduring" in pool.tags):
        return
    if reason := hindrance(game, character, "acts"):
        raise AgainstRules(f"{character.name} is {reason} and cannot roll.")


def why_unresponsive(game: Game, character: Character, skill: str) -> str | None:
    """What stops them making a roll that the GM or a rival calls for. Being dazed or surprised does not."""
    reason = incapacity(character, qualities(game, character))
    return None if reason != "dead" and is_enduring(skill) else reason


def can_respond(game: Game, character: Character, skill: str) -> bool:
    return can_try(game, character, skill) and not why_unresponsive(game, character, skill)

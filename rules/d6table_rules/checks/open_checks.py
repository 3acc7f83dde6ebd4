"""The checks of a character that can still be changed: their latest, and those that a rival's challenge left open."""

from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, LastCheck
from d6table_rules.values.copies import replace

MOST_EARLIER = 4


def checks_of(game: Game, character: str | None) -> list[LastCheck]:
    """Copies of the character's checks, open or not, the latest first."""
    latest = game.get(LastCheck, character)
    return [replace(latest, earlier=()), *latest.copy().earlier] if latest else []


def _store(game: Game, checks: list[LastCheck]) -> None:
    game.put(replace(checks[0], earlier=tuple(checks[1 : 1 + MOST_EARLIER])))


def open_checks(game: Game, character: Character) -> list[LastCheck]:
    return [each for each in checks_of(game, character.id) if not each.accepted]


def keep_check(game: Game, check: LastCheck) -> None:
    """Store a new or changed check. A new one closes the character's others, unless a rival made them roll it."""
    held = checks_of(game, check.id)
    if any(each.check == check.check for each in held):
        _store(game, [check if each.check == check.check else each for each in held])
    elif check.rival and not check.leads:
        _store(game, [check, *(each for each in held if not each.accepted)])
    else:
        game.put(check.copy())


def close_checks(game: Game, character: Character) -> None:
    latest = game.get(LastCheck, character.id)
    if latest and (latest.earlier or not latest.accepted):
        latest.accepted, latest.earlier = True, ()


def may_see(game: Game, check: LastCheck) -> bool:
    return game.is_gm or check.audience is None or game.seat.id in check.audience

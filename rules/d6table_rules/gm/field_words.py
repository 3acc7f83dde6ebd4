"""A stored field and its values in the game's words, for the log line of an override."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import public_name
from d6table_rules.model.records import Seat, Thing
from d6table_rules.values.bounded import DAY, HOUR, MINUS, MINUTE, dollars, duration
from d6table_rules.values.labels import label
from d6table_rules.values.validation import quoted

LONGEST_VALUE = 120
FIELDS = {"now": "time", "explodes_at": "time of explosion", "owners": "players", "gm_notes": "GM's notes"}
TEXTS = frozenset({"name", "mask", "notes", "gm_notes", "text", "source", "what"})
STATES = frozenset({"hidden", "concealed", "busy", "disabled", "drawn", "modified", "holding"})
"""Yes-or-no fields that can follow "now" and "no longer"."""
MOMENTS = frozenset({"now", "due", "since", "until", "explodes_at", "wakes_at", "at"})
SPANS = frozenset({"fuel", "to_go"})
SUMS = frozenset({"money", "debt", "fund", "price", "stake", "covered", "paid", "balance"})


def _moment(seconds: int) -> str:
    """As the page shows the clock."""
    day, rest = divmod(seconds, DAY)
    return f"Day {day + 1}, {rest // HOUR:02}:{rest % HOUR // MINUTE:02}:{rest % MINUTE:02}"


def _lowered(words: str) -> str:
    return words if words[:2].isupper() or words.startswith("Chi") else words[:1].lower() + words[1:]


def _thing(game: Game, id: str) -> str | None:
    """The public name of the thing with this id, if there is one. A hidden one is noted in `named_in_secret`."""
    if not game.thing(id):
        return None
    thing = game.find(Thing, id)
    return public_name(thing)


def _step(step: str) -> str:
    return FIELDS.get(step) or _lowered(label(step))


def field_words(game: Game, path: Sequence[str]) -> str:
    """Past the first, a step may be the id of something on the table."""
    return ", ".join([_step(path[0]), *(_thing(game, step) or _step(step) for step in path[1:])])


def change_words(game: Game, path: Sequence[str], old: object, new: object) -> str:
    """The field and what became of it, as in "money from $5 to $10" or "no longer hidden"."""
    if not (isinstance(old, bool) and isinstance(new, bool) and old != new):
        return f"{field_words(game, path)} from {_value_words(game, path, old)} to {_value_words(game, path, new)}"
    if path[-1] in STATES or path[-1] == "npc":
        where = f"{field_words(game, path[:-1])} " if len(path) > 1 else ""
        return f"{where}{'now' if new else 'no longer'} {'an NPC' if path[-1] == 'npc' else path[-1]}"
    return f"{field_words(game, path)} switched {'on' if new else 'off'}"


def _value_words(game: Game, path: Sequence[str], value: Any) -> str:
    return shorten(_words(game, path, value), LONGEST_VALUE, placeholder="…")


def _words(game: Game, path: Sequence[str], value: Any) -> str:
    if value in (None, "", {}, [], ()):
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        parts = ((_thing(game, key) or _step(key), _words(game, (*path, key), value[key])) for key in value)
        return f"({', '.join(map(' '.join, parts))})"
    if isinstance(value, list | tuple):
        return ", ".join(_words(game, path, each) for each in value)
    if isinstance(value, str):
        if path[-1] in TEXTS:
            return quoted(value)
        seat = game.get(Seat, value) if path[0] == "owners" else None
        return seat.name if seat else _thing(game, value) or _step(value)
    return _number(path, value)


def _number(path: Sequence[str], value: int) -> str:
    if path[0] in MOMENTS or path[-1] in MOMENTS:
        return _moment(value)
    if path[-1] in SPANS:
        return duration(value)
    if path[-1] in SUMS:
        return dollars(value)
    written = {"attributes": f"{value}D", "skills": f"{value:+}D"}.get(path[0], f"{value:,}")
    return written.replace("-", MINUS)

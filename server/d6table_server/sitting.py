"""A game as the server plays it."""

from collections.abc import Callable

from d6table_protocol.messages import Map
from d6table_rules.game import Game
from d6table_server.history import History
from d6table_server.keys import Keys
from d6table_server.stores import Store

Errand = Callable[[Store], Map]
"""The rest of a query, to be run where the store is."""


class Sitting(Game):
    """Adds what the rules must not know, for the few ops that are about the table rather than the game."""

    history: History
    keys: Keys
    table_name: str
    seq: int
    undoes = 0
    errand: Errand | None = None

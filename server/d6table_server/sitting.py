"""A game as the server plays it."""

from d6table_rules.game import Game
from d6table_server.history import History
from d6table_server.keys import Keys


class Sitting(Game):
    """Adds what the rules must not know, for the few ops that are about the table rather than the game."""

    __slots__ = ("history", "keys", "undoes")

    history: History
    keys: Keys
    undoes: int

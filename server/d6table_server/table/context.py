"""A game as the server plays it."""

from collections.abc import Callable
from typing import Protocol

from d6table_protocol.messages import Map
from d6table_rules.engine.game import Game
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.stores import Listing, Store
from d6table_server.table.history import History
from d6table_server.table.keys import Keys

BackgroundQuery = Callable[[Store], Map]
"""The rest of a query, to be run where the store is."""


class Books(Protocol):
    """What a table knows besides the state of its game."""

    listing: Listing
    keys: Keys
    history: History
    chance: Streams
    seq: int


class TableContext(Game):
    """Adds what the rules must not know, for the few ops that are about the table rather than the game."""

    __slots__ = ("background_query", "seal_news", "table", "undoes")

    table: Books
    undoes: int
    background_query: BackgroundQuery | None
    seal_news: Map | None
    """The `seal` of the change's update."""

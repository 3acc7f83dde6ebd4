"""The server's kind of `Game`, which also gives access to the table's history, keys and store."""

from collections.abc import Callable

from d6table_protocol.messages import Map
from d6table_rules.engine.game import Game
from d6table_server.stores import Store
from d6table_server.table.replica import Replica

BackgroundQuery = Callable[[Store], Map]
"""The rest of a query, to be run where the store is."""


class TableContext(Game):
    """Adds what the rules must not know, for the few ops that are about the table rather than the game."""

    __slots__ = ("background_query", "seal_news", "table", "undoes")

    table: Replica
    undoes: int
    background_query: BackgroundQuery | None
    seal_news: Map | None
    """The `seal` of the change's update."""

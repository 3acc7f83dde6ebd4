"""Every op the server takes: the game's, and its own about the table itself."""

from d6table_rules import book
from d6table_rules.book import COMMANDS, QUERIES
from d6table_server import archive, seals, seats, talk, undo

CHAPTERS = book.CHAPTERS | {"The table itself": (undo, talk, seats, seals, archive)}

__all__ = ["CHAPTERS", "COMMANDS", "QUERIES"]

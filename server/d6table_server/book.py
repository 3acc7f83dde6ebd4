"""Every op the server takes: the game's, and its own about the table itself."""

from d6table_rules import book
from d6table_rules.book import COMMANDS, QUERIES
from d6table_server import archive, preview, seals, seats, talk, undo

CHAPTERS = book.CHAPTERS | {"The table itself": (preview, undo, talk, seats, seals, archive)}

__all__ = ["CHAPTERS", "COMMANDS", "QUERIES"]

"""Every op the server takes: the game's, and its own about seats and undo."""

from d6table_rules import book
from d6table_rules.book import COMMANDS, QUERIES
from d6table_server import seats, undo

CHAPTERS = book.CHAPTERS | {"Seats and undo": (undo, seats)}

__all__ = ["CHAPTERS", "COMMANDS", "QUERIES"]

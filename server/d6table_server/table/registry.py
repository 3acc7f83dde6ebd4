"""Every op the server takes: the game's, and its own about the table itself."""

from d6table_rules import registry
from d6table_rules.registry import COMMANDS, QUERIES
from d6table_server.table.commands import chat, exporting, preview, seals, seats, undo

CHAPTERS = registry.CHAPTERS | {"The table itself": (preview, undo, chat, seats, seals, exporting)}

__all__ = ["CHAPTERS", "COMMANDS", "QUERIES"]

"""Every op the server takes: the game's rule set, and then its own ops about the table itself."""

from d6table_rules.engine.rule_set import Section, install
from d6table_rules.registry import COMMANDS, QUERIES

RULE_SET: list[Section] = [
    ("The table itself", ["preview", "undo", "chat", "seats", "returning", "seals", "exporting", "scene_views"])
]

install(__name__, "d6table_server.table.commands", RULE_SET)

__all__ = ["COMMANDS", "QUERIES"]

"""The names that `table/` still imports from here."""

from d6table_rules.engine.projection import state_for
from d6table_server.views.patches import Patcher

__all__ = ["Patcher", "state_for"]

"""The name that `table/` still imports from here."""

from d6table_rules.engine.viewer import Viewer

__all__ = ["Viewer"]

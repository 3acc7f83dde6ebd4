"""Mutants: powers bought once, at creation, and driven by essence."""

from d6table_rules.campaign.mutants import building, innate, panel, powers, sheet, telepathy, wielding

__all__ = ["building", "innate", "panel", "powers", "sheet", "telepathy", "wielding"]

"""Backgrounds: what a character does for a living, and what they once did."""

from d6table_rules.campaign.backgrounds import dry_land, effects, entries, panel, taking

__all__ = ["dry_land", "effects", "entries", "panel", "taking"]

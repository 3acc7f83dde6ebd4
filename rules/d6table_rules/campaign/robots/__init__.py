"""Robots: built from perks, immune to much, and mended only with tools."""

from d6table_rules.campaign.robots import building, handling, machines, panel, sheet

__all__ = ["building", "handling", "machines", "panel", "sheet"]

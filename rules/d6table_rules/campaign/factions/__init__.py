"""Factions that the players belong to and run. Only members and the GM know of one."""

from d6table_rules.campaign.factions import advantages, goods, growth, panel, roster

__all__ = ["advantages", "goods", "growth", "panel", "roster"]

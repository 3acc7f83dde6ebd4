"""Skill tricks. There are thirty, so they are in files by when they take effect."""

from d6table_rules.campaign.tricks import learning, on_rolls, on_shots, panel, performed, sustained

__all__ = ["learning", "on_rolls", "on_shots", "panel", "performed", "sustained"]

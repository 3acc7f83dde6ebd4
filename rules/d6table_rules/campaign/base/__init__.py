"""The team's base: what it has, who lives there, and the fund that keeps it."""

from d6table_rules.campaign.base import panel, premises, running

__all__ = ["panel", "premises", "running"]

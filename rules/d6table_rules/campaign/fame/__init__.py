"""Fame, the titles that go with it, and standing with the world's organisations."""

from d6table_rules.campaign.fame import panel, renown, standing, world

__all__ = ["panel", "renown", "standing", "world"]

"""Saint and sinner: two scores that only the GM sees, and the powers that they unlock."""

from d6table_rules.campaign.alignment import panel, saints, scores, sinners

__all__ = ["panel", "saints", "scores", "sinners"]

"""Backgrounds: what a character does for a living, and what they once did."""

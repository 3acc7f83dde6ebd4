"""Dice codes, checks and their exact odds."""

"""Turns what the rules let each seat know into patches and encoded updates."""

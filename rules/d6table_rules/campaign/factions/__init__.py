"""Factions that the players belong to and run. Only members and the GM know of one."""

"""The commands and queries that are about the table itself, not about the game."""

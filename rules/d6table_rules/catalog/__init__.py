"""The rulebook's entries: their types, their values in `data/`, and the modifiers that they carry."""

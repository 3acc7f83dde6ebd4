"""The rulebook's entries: their shapes, their figures in `data/`, and the modifiers that they carry."""

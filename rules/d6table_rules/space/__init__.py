"""Geometry over a map's walls: sight, cover, paths and blasts. It knows nothing of a game's state."""

"""Appleseed D6 Legend as pure functions: the caller brings the state, the dice and the ids."""

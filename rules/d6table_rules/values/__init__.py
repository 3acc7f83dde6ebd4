"""Bounded values, the limits on them, and the refusals that name them."""

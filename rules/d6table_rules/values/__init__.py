"""Basic types with their limits, validation, refusals, and small helpers for text and copies."""

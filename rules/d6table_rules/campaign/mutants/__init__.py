"""Mutants: powers bought once, at creation, and driven by essence."""

"""Rounds, attacks, reactions and damage."""

"""Robots: built from perks, immune to much, and mended only with tools."""

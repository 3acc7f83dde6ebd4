"""Checking the dice in an export. It trusts nothing in the file, and needs no store."""

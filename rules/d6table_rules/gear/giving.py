"""Parting with things: giving, discarding and selling."""

"""Checks outside an attack: plain, opposed, requested, and those with a consequence."""

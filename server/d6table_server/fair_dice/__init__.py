"""Dice that can be checked: their streams, their verification and the luck chart."""

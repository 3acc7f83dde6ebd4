"""How large things may be."""

MAX_DICE = 100
MAX_POINTS = 1_000_000
MAX_NAME = 200
MAX_NOTE = 4_000
MAX_THINGS = 2_000
KEPT_FOR_THE_GM = 500
"""The last places of `MAX_THINGS`, which no player's command fills."""
MAX_SEATS = 100
MAX_ITEMS = 200
MAX_MONEY = 10**12
MAX_SECONDS = 10**11

"""Upper limits on sizes and counts."""

MAX_DICE = 100
MAX_POINTS = 1_000_000
MAX_NAME = 200
MAX_NOTE = 4_000
MAX_THINGS = 2_000
KEPT_FOR_THE_GM = 500
"""How much of `MAX_THINGS` is reserved for the GM, so that players cannot fill a table."""
MAX_SEATS = 100
MAX_ITEMS = 200
MAX_MONEY = 10**12
MAX_SECONDS = 10**11

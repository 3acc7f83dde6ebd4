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
MAX_MAP_METRES = 10_000
MAX_SEGMENTS = 20_000
"""Of all the walls on one map."""
MAX_PICTURE_PIXELS = 8_192
"""A side. A larger picture is scaled down to this."""
MAX_PAGE_TEXT = 16_000
"""Characters. In any script, a page fits in one message."""
MAX_PAGES, PAGES_FOR_PLAYERS, PAGES_A_PLAYER = 600, 400, 100
MAX_MONEY = 10**12
MAX_SECONDS = 10**11

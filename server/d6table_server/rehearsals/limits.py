"""How much rehearsing may be asked for."""

MOST_FIGHTS = 10_000
LARGEST_SEED = 2**53 - 1
"""JavaScript reads it exactly."""
MOST_AT_ONCE = 2
"""On one server. Each table has one at a time, and the others wait their turn."""
MOST_SECONDS = 300
"""On a server, a rehearsal then ends with the fights that it has played."""

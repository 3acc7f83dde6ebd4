"""The team's base: what it has, who lives there, and the fund that keeps it."""

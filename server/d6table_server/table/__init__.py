"""Commands in, changes out. Nothing here has a socket or waits."""

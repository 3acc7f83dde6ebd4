"""What a fighter could do, and what they should."""

"""What characters carry, wear and pilot."""

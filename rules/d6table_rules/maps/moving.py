"""Moving things on the map."""

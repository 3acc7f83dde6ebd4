"""The commands and queries of the map: drawing it, opening doors, moving and fog."""

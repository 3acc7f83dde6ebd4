"""Questions about paths and distances on the map."""

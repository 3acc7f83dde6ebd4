"""Loading a map from a file, and setting its scale."""

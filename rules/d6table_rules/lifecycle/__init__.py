"""Creating, playing, advancing, healing and exporting a character."""

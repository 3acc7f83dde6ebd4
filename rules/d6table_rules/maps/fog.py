"""The GM's commands that reveal and cover parts of the map."""

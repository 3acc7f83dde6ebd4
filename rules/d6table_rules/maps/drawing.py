"""The GM's commands that set up a map and draw its walls and zones."""

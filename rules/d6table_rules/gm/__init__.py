"""The GM's commands: overrides, scenes, game sessions and house content."""

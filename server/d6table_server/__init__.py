"""The d6table server: it runs the rules, stores each change and then tells every seat what it may see."""

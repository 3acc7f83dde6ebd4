"""The GM's answer to a purchase that needs approval."""

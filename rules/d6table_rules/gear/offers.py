"""The shop's and the clinic's prices for one character."""

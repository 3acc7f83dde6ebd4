"""Runs the open tables: batches their commands, stores them, and sends out what follows."""

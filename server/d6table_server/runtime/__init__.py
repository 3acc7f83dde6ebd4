"""Runs the open tables: batches their commands, stores them, and sends the updates and answers."""

"""What a table stores: its records, and what waits on a prompt."""

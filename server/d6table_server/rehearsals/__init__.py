"""Plays a rehearsal's fights in worker processes."""

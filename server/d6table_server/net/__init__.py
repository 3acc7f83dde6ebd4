"""Websocket connections and their limits."""

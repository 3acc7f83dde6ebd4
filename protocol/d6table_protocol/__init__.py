"""The messages between d6table clients and servers, and a Python client. It has no game rules."""

"""What d6table clients and servers say to each other, and a Python client that says it. It knows no rules."""

"""Who sees what. Nothing reaches a socket except through here, and what is not listed is not sent."""

"""A character from creation on: who plays them, and how they grow, heal and live with their traits."""

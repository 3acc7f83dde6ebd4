"""Opening, closing and locking doors."""

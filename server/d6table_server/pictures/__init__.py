"""Map files and pictures: reading them in a worker process, and keeping their tiles in the store."""

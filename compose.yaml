# Two nodes on one durable Redis, at ports 8766 and 8767. For the links:
#   docker compose exec one d6table table links --url http://localhost:8766
x-node: &node
  build: .
  restart: unless-stopped
  environment:
    D6TABLE_STORE: redis://redis:6379
  depends_on:
    redis:
      condition: service_healthy

services:
  one:
    <<: *node
    ports: ["127.0.0.1:8766:8766"]
  two:
    <<: *node
    ports: ["127.0.0.1:8767:8766"]
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes: [redis:/data]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s

volumes:
  redis:

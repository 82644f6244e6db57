# burrow with Redis and mining workers. In this folder:
#   echo "REDIS_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up -d --build
name: burrow

x-burrow: &burrow
  image: burrow
  pull_policy: never
  init: true
  restart: unless-stopped

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?put REDIS_PASSWORD in .env}@redis:6379

services:
  # Points a new data folder at Redis. An existing settings file is left as it is.
  first-run:
    <<: *burrow
    restart: "no"
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    volumes: [data:/data]
    environment: { REDIS_URL: *redis-url }
    entrypoint: [sh, -c]
    command:
      - |
        umask 077; file=burrow-data/settings_program.json
        [ -e $$file ] || printf '{"redis_url": "%s", "local_no_token": false}\n' "$$REDIS_URL" > $$file

  server:
    <<: *burrow
    # Time to withdraw the bots' entries.
    stop_grace_period: 90s
    ports: ["127.0.0.1:5000:5000"]
    volumes: [data:/data]
    depends_on:
      first-run: { condition: service_completed_successfully }
      redis: { condition: service_started }

  # Workers get no volume, so they never see a key.
  worker:
    <<: *burrow
    command: [worker]
    environment: { BURROW_REDIS_URL: *redis-url }
    healthcheck: { disable: true }
    cpu_shares: 256
    depends_on: [redis]

  # Nothing here needs saving: the server hands out again whatever Redis loses.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, "", --maxmemory-policy, noeviction]

volumes:
  data:

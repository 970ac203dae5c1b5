# cashops with PostgreSQL, Redis and two workers. docs/deploying.md explains it.
name: cashops

x-cashops: &cashops
  build: ..
  init: true
  volumes: [project:/project]
  env_file: [{path: secrets.env, required: false}]
  environment:
    CASHOPS_DATABASE_URL: postgresql://cashops:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/cashops
    CASHOPS_BROKER_URL: redis://redis:6379/0

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cashops
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cashops]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # A queued run that is lost is asked for again.
    command: [redis-server, --save, ""]

  # Neither command changes a project that is set up already.
  setup:
    <<: *cashops
    entrypoint: [sh, -c, "cashops init . && cashops move-to-postgres --workers"]
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  up:
    <<: *cashops
    restart: unless-stopped
    command: [up, --host, 0.0.0.0, --dagster-host, 0.0.0.0]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:3000:3000"]
    stop_grace_period: 90s
    depends_on: &ready
      setup: {condition: service_completed_successfully}
      redis: {condition: service_started}

  worker:
    <<: *cashops
    restart: unless-stopped
    command: [worker]
    healthcheck: {disable: true}
    stop_grace_period: 5m
    deploy: {replicas: 2}
    depends_on: *ready

volumes:
  project:
  postgres:

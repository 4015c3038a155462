# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env && docker compose up --build --wait
name: uptake

x-password: &password ${POSTGRES_PASSWORD:?Choose a database password and put it in .env}

x-environment: &environment
  UPTAKE_DATABASE_URL: postgresql://uptake@db/uptake
  # Outside the URL, a password needs no escaping.
  PGPASSWORD: *password
  UPTAKE_CATALOG: ${UPTAKE_CATALOG:-}

x-uptake: &uptake
  build: .
  environment: *environment
  volumes: ["home:/data"]
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  db:
    image: postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_USER: uptake
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, uptake]
      interval: 5s
      retries: 12

  migrate:
    <<: *uptake
    command: [uptake, migrate]
    restart: "no"
    healthcheck:
      disable: true
    depends_on:
      db:
        condition: service_healthy

  web:
    <<: *uptake
    command: [uptake, serve, --no-sync, --host, 0.0.0.0]
    environment:
      <<: *environment
      UPTAKE_RATE_LIMIT: ${UPTAKE_RATE_LIMIT:-}
      # A proxy on the host reaches the container from Docker's network, usually in this range.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}
    ports: ["${UPTAKE_PUBLISH:-127.0.0.1:8000}:8000"]
    # Its health check, on /healthz, is the image's own.

  worker:
    <<: *uptake
    command: [uptake, worker]
    environment:
      <<: *environment
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
      UPTAKE_GIT_URL: ${UPTAKE_GIT_URL:-}
      UPTAKE_ARXIV_URL: ${UPTAKE_ARXIV_URL:-}
      UPTAKE_GITHUB_URL: ${UPTAKE_GITHUB_URL:-}
    healthcheck:
      # A worker serves no HTTP. This asks the database whether it still polls the queue.
      test: [CMD, uptake, worker, --check]
      start_period: 1m
      interval: 30s
      timeout: 20s

volumes:
  database:
  home:

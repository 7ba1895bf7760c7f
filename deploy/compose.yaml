# A cluster on one host. docs/guides/cluster.md says how to start it.
name: biaswatch

x-biaswatch: &biaswatch
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      OWNER_UID: ${OWNER_UID:-1000}
      OWNER_GID: ${OWNER_GID:-1000}
  init: true
  restart: unless-stopped
  # Vendors' keys are read from .env in the home.
  environment:
    BIASWATCH_HOME: ${BIASWATCH_HOME:?the absolute path of the home}
    BIASWATCH_POSTGRES_URL: postgresql+psycopg2://biaswatch:${POSTGRES_PASSWORD:?letters and digits}@postgres/biaswatch
    BIASWATCH_REDIS_URL: redis://:${REDIS_PASSWORD:?letters and digits}@redis
  volumes:
    - type: bind
      source: ${BIASWATCH_HOME}
      target: ${BIASWATCH_HOME}
    - cache:/home/biaswatch/.cache
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *biaswatch
  # On SIGTERM a worker finishes its runs. Docker's default would kill it after 10 s, with replies in flight.
  stop_grace_period: 30m
  healthcheck:
    test:
      - CMD-SHELL
      - CELERY_BROKER_URL=$$BIASWATCH_REDIS_URL celery inspect --timeout 5 ping | grep --quiet "@$$(hostname):"
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: biaswatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, biaswatch]
      interval: 5s
      start_period: 30s

  # It keeps nothing: a run whose message is lost is sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    # On standard input, where the list of processes does not show it.
    command: [sh, -c, "exec redis-server - <<END\nsave \"\"\nrequirepass $$REDISCLI_AUTH\nEND"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep --quiet PONG]
      interval: 5s

  ui:
    <<: *biaswatch
    command: [biaswatch, ui, --host, 0.0.0.0]
    # For the daemon to end its tick, which may be posting an alert.
    stop_grace_period: 1m
    # The UI has no login.
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:3000/server_info')"]
      interval: 30s
      start_period: 120s

  api-worker:
    <<: *worker
    command: [biaswatch, worker, api, --runs, "4"]

  gpu-worker:
    <<: *worker
    # A second run can wait on a vendor while the first has the card.
    command: [biaswatch, worker, gpu, --runs, "2"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

volumes:
  postgres:
  cache:

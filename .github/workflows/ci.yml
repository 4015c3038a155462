name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # Debian, because Ubuntu ships Chromium only as a snap.
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: bash .ci/run

  compose:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      # Dead ends, so that the worker asks nothing of arXiv or GitHub.
      UPTAKE_ARXIV_URL: http://web:8000/nowhere
      UPTAKE_GITHUB_URL: http://web:8000/nowhere
      UPTAKE_GIT_URL: /nowhere/{owner}/{name}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Start the services
        run: |
          echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
          docker compose up --build --wait --wait-timeout 300
      - name: Fetch pages
        run: |
          for path in healthz "" "search?q=GRPO" openapi.json; do
            curl --fail --silent --show-error --output /dev/null "http://127.0.0.1:8000/$path"
          done
      - name: Check that nothing runs as root
        run: |
          for service in db web worker; do
            user=$(docker compose exec -T "$service" id -u)
            test "$user" != 0
          done
      - name: Dump and restore
        run: |
          docker compose exec -T web uptake dump /data/uptake.dump
          docker compose exec -T web uptake restore --replace /data/uptake.dump
      - if: failure()
        run: docker compose logs

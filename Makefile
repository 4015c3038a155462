# Needs only Python 3.11+, git and make. Pass arguments as in `make run ARGS=--no-sync`.
IS_RECENT = -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python $(IS_RECENT) 2>/dev/null && echo $$python && break; done)
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = -m pip install --quiet --disable-pip-version-check

.PHONY: run test check accuracy constraints

run: $(VENV)/.run-installed
	$(BIN)/uptake serve $(ARGS)

test: $(VENV)/.dev-installed
	$(BIN)/pytest --numprocesses=logical --maxprocesses=8 --dist=worksteal $(ARGS)

check: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Scores the matcher on the facts in UPTAKE_HOME. ARGS may name more label files.
accuracy: $(VENV)/.run-installed
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

# Pins the newest versions that pyproject.toml allows. Run it on Python 3.11, the oldest supported.
constraints:
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(PYTHON) -m venv "$$scratch"; \
	"$$scratch/bin/python" $(INSTALL) --no-compile --editable '.[dev]'; \
	echo '# Written by `make constraints`.' > "$$scratch/pins"; \
	"$$scratch/bin/python" -m pip freeze --exclude-editable >> "$$scratch/pins"; \
	mv "$$scratch/pins" constraints.txt

$(BIN)/pip:
	$(or $(PYTHON),$(error Uptake needs Python 3.11 or later. Name it with PYTHON=PATH)) -m venv $(VENV)

$(VENV)/.run-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python $(INSTALL) --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python $(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@touch $@ $(VENV)/.run-installed

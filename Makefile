PYTHON ?= python3.11
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint lock docs

install: $(INSTALLED)

# A bare `dagster dev` reads DAGSTER_HOME from .env, and so shares the CLI's instance.
$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dev]"
	$(BIN)/python scripts/share_instance.py
	touch $@

demo: install
	$(BIN)/biaswatch demo

# Two workers of one thread each: torch's threads spin when they share a core.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what is installed. To upgrade a package, install the newer one first.
lock:
	$(BIN)/python scripts/lock.py > requirements.lock

docs: install
	$(BIN)/python scripts/data_dictionary.py > docs/tables.md

# The first of these that runs, and whose version requirements.lock was tried on.
PYTHON ?= $(or $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null \
	&& echo $$python && break; done), \
	$(error Python 3.11, 3.12 or 3.13 was not found. Name yours, as in `make demo PYTHON=/path/to/python`))
BIN := .venv/bin
INSTALLED := .venv/installed
WITH_CLUSTER := .venv/installed-cluster

.PHONY: install install-cluster demo test test-cluster lint lock docs site

install: $(INSTALLED)

# A bare `dagster dev` reads DAGSTER_HOME from .env, and so shares the CLI's instance.
$(INSTALLED): pyproject.toml requirements.lock
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python scripts/install.py dev
	$(BIN)/python scripts/share_instance.py
	touch $@

install-cluster: $(WITH_CLUSTER)

$(WITH_CLUSTER): $(INSTALLED)
	$(BIN)/python scripts/install.py cluster
	touch $@

demo: install
	$(BIN)/biaswatch demo

# Three workers of one thread each keep two cores busy, since some tests wait for a daemon or a server. They take
# files in the order that tests/conftest.py gives. With no stored bytecode, every process that a test starts
# would compile the package again.
test: install
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

# It starts Postgres and Redis itself, and fails if they are not installed.
test-cluster: install-cluster
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/cluster

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what is installed, which must include the cluster extra. To upgrade a package, install the newer one first.
lock:
	$(BIN)/python scripts/lock.py

# Writes the pages that are generated from the code. A test fails while one is out of date.
docs: install
	$(BIN)/python -m scripts.generated_docs

# Any warning fails it, such as for a broken link or a page that no other leads to.
site: install
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --doctree-dir build/doctrees docs build/site

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check extras wheel pythons

run: .venv/installed
	@$(BIN)/marscope $(ARGS)

# Each worker has a core, so a library's own threads would only get in the way.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist worksteal

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: .venv/installed
	$(BIN)/python scripts/check_wheel.py

pythons: .venv/installed
	bash scripts/check_pythons.sh 3.11 3.12 3.14

# With these, the tests of the preset neural and of Dask run too.
extras: .venv/installed-dev
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[neural,cluster]'

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("marscope needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q engine tui
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@$(BIN)/python -m compileall -q engine tui
	@touch $@ .venv/installed

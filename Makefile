PYTHON ?= python3
VENV ?= .venv
PYTEST_FLAGS ?= -n 2 --dist loadscope

BIN := $(VENV)/bin

.PHONY: run test lint pytest

run: $(VENV)/installed
	$(BIN)/python -m eventjax.main --config configs/db_lstm8.py

test: lint pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pytest: $(VENV)/installed-dev
	$(BIN)/pytest -q $(PYTEST_FLAGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q $(PIP_FLAGS) -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q $(PIP_FLAGS) -e '.[dev]'
	touch $@ $(VENV)/installed

PYTHON ?= python3
BIN := .venv/bin

# The tests that need torch, which on Linux brings several GB of CUDA libraries with it.
TRAINING_TESTS := $(sort $(wildcard tests/training) \
	$(shell grep -rlE '^\s*(from|import) (torch|training|onnx|sklearn)\b' tests --include='test_*.py' --exclude-dir=training))

.PHONY: demo test test-training lint

demo: .venv/base
	$(BIN)/vizextract infer examples/growth.png

test: .venv/test
	$(BIN)/python -m pytest $(addprefix --ignore=,$(TRAINING_TESTS))

test-training: .venv/dev
	$(BIN)/python -m pytest $(TRAINING_TESTS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: setup.cfg pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test: setup.cfg pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@ .venv/base

.venv/dev: setup.cfg pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/base .venv/test

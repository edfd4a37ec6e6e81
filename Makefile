PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: book test test-site test-full lint lab fetch lock clean

book: $(READY)
	$(BIN)/ifkit fetch inception
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going --all

test: lint
	$(BIN)/pytest

test-site: book
	$(BIN)/pytest -m "site and not slow"

test-full: test test-site
	$(BIN)/pytest -m slow
	KERAS_BACKEND=jax $(BIN)/pytest tests/test_layers.py tests/test_models.py \
		tests/test_fuzzify_layer.py tests/test_unets.py tests/test_modular.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: $(READY)
	-$(BIN)/ifkit fetch --small
	$(BIN)/jupyter-lab notebooks/01_tour.ipynb

fetch: $(READY)
	$(BIN)/ifkit fetch

# Needs uv. One set of versions serves every platform and both Pythons.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --output-file requirements.txt

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml book/extension/pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info[:2] in [(3, 11), (3, 12)] or sys.exit("The pinned versions need Python 3.11 or 3.12: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.txt
	$(BIN)/pip install --quiet --no-deps -e . -e book/extension
	touch $@

PYTHON ?= python3
PEER_PYTHON ?= python3.12
BIN := .venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest --numprocesses 2
ON_ANY_BACKEND := $(addprefix tests/test_,layers.py models.py fuzzify_layer.py unets.py modular.py)

.PHONY: book test test-site test-full bench lint lab fetch lock clean

book: $(READY)
	$(BIN)/ifkit fetch inception
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going --all

test: lint
	$(PYTEST)
	KERAS_BACKEND=jax $(PYTEST) $(ON_ANY_BACKEND)

test-site: book
	$(PYTEST) -m "site and not slow"

test-full: test test-site .venv/.torch
	$(PYTEST) -m slow
	KERAS_BACKEND=torch $(PYTEST) $(ON_ANY_BACKEND)

bench: $(READY) .venv/peers-pairs .venv/peers-clustering
	$(BIN)/python -m benchmarks $(PARTS)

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

# Apart from the rest, since on Linux it may bring several GB of CUDA with it.
.venv/.torch: $(READY)
	$(BIN)/pip install --quiet torch==2.13.0
	touch $@

.venv/peers-%: benchmarks/peers-%.txt
	$(PEER_PYTHON) -m venv --clear $@
	$@/bin/pip install --quiet -r $< || { rm -r $@; exit 1; }

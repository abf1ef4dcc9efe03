PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet $(PIP_OPTIONS) --constraint requirements.lock
# Node comes from PyPI, so the machine needs none.
NPM := PATH="$(CURDIR)/$(BIN):$$PATH" npm --prefix labeling/editor
FRONT_END := labeling/static/editor/editor.js
# One more than a small machine has cores, since many tests wait on a browser or a server.
WORKERS := --numprocesses 3 --dist loadfile --no-loadscope-reorder
STUDIO ?= .venv/label-studio
CATALOGS := $(patsubst %.po,%.mo,$(wildcard hub/locale/*/LC_MESSAGES/*.po))

# Without bytecode, each of the tests' processes would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.DELETE_ON_ERROR:
.PHONY: demo services test test-editor test-postgis test-label-studio check bench messages wheel lock

demo: $(FRONT_END) $(CATALOGS)
	$(BIN)/trainathon demo $(ARGS)

# Installs and checks each keep one core busy, so they run side by side. Most installed code is never imported.
test: export OMP_NUM_THREADS = 1
test:
	$(MAKE) --jobs 3 PIP_OPTIONS=--no-compile check test-postgis test-editor
	$(BIN)/pytest $(WORKERS)

test-editor: labeling/editor/node_modules
	$(NPM) test

test-postgis: .venv/dev .venv/mlhub/installed $(FRONT_END) $(CATALOGS)
	tests/install-services.sh $(BIN)/python
	$(BIN)/python -m tests.on_postgis --quiet --numprocesses 2 -m database

# PostGIS, Redis and an S3 server on loopback, until Ctrl-C. It prints the variables that point a hub at them.
services: .venv/dev
	tests/install-services.sh $(BIN)/python
	$(BIN)/python -m tests.services

# The round trip through a real server, which is too large for CI.
test-label-studio: .venv/dev $(FRONT_END) $(STUDIO)/bin/label-studio
	LABEL_STUDIO=$(STUDIO)/bin/label-studio $(BIN)/pytest --capture=no tests/labeling/bridges/real_studio.py

check: .venv/dev $(FRONT_END) $(CATALOGS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check

bench: .venv/dev $(FRONT_END) $(CATALOGS)
	$(BIN)/python -m benchmarks.$(NAME) $(ARGS)

# Brings the .po files in line with the source, and compiles them.
messages: .venv/hub
	$(BIN)/python extract_messages.py
	@$(MAKE) --silent $(CATALOGS)

wheel: .venv/dev
	$(BIN)/python -m build --wheel

# Moves every dependency to the newest version that pyproject.toml allows.
lock:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[checkout,dev]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/hub: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	@echo "Installing into .venv. The first time takes a few minutes."
	$(INSTALL) --editable '.[checkout]'
	@touch $@

.venv/dev: .venv/hub
	$(INSTALL) --editable '.[checkout,dev]'
	@touch $@

# MLHub's client pins libraries far older than the hub's.
.venv/mlhub/installed: tests/mlhub-requirements.txt | .venv/pyvenv.cfg
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet $(PIP_OPTIONS) --requirement $<
	@touch $@

# It pins its own Django and SDK, so it cannot share the hub's environment.
$(STUDIO)/bin/label-studio: | .venv/hub
	$(PYTHON) -m venv $(STUDIO)
	$(STUDIO)/bin/pip install --quiet label-studio==1.23.2

labeling/editor/node_modules: labeling/editor/package-lock.json | .venv/hub
	$(NPM) ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

%.mo: %.po | .venv/hub
	$(BIN)/pybabel --quiet compile --input-file $< --output-file $@

$(FRONT_END): .venv/hub labeling/editor/node_modules labeling/editor/build.js $(shell find labeling/editor/src -type f)
	$(NPM) run --silent build

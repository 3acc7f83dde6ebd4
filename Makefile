PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint generate web bench

run: web
	$(BIN)/d6table serve $(ARGS)

test: lint web .venv/chromium
	cd plugins && npm test
	$(BIN)/pytest -q

lint: .venv/testing plugins/node_modules generate
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd plugins && npm run check

generate: .venv/running
	$(BIN)/python tools/generate.py

web: .venv/running plugins/node_modules
	cd plugins && npm run --silent build

.venv/running: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/testing: .venv/running
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

# The system's own Chromium where there is one to be had, and Playwright's elsewhere.
.venv/chromium: .venv/testing
	command -v chromium \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qq -y chromium fonts-dejavu-core; } \
		|| $(BIN)/playwright install --with-deps chromium
	touch $@

plugins/node_modules: plugins/package.json plugins/package-lock.json
	cd plugins && npm ci --no-audit --no-fund
	touch $@

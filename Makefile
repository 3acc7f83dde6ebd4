PYTHON ?= python3
BIN := .venv/bin
APT_INSTALL = $(shell [ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update -qq && apt-get install -qq -y "$$@"' apt
TOGETHER = $(MAKE) --no-print-directory --jobs
# Two to a core, since a test often waits for a browser, a server or the disk.
WORKERS ?= $(shell expr 2 '*' $$(getconf _NPROCESSORS_ONLN))
# Without bytecode, each of the many processes that the tests start would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check faults platforms lint generate web bench lint-python lint-plugins test-python test-plugins test-rules

run: web
	$(BIN)/d6table serve $(ARGS)

test: .venv/programs
	$(TOGETHER) lint test-plugins test-python

# The linters and the tests that need no server or browser.
check: .venv/testing
	$(TOGETHER) lint test-rules

# Files are handed out whole, in the order of `testpaths`, so each sets up once and the short ones come last.
test-python: .venv/programs generate web
	$(BIN)/pytest -q -n $(WORKERS) --dist loadfile --no-loadscope-reorder

test-plugins: .venv/running plugins/node_modules
	cd plugins && npm test

test-rules: .venv/testing
	$(BIN)/pytest -q -n auto --dist worksteal tests/rules

# Every file that has a long form.
faults: .venv/programs web
	D6TABLE_TEST_LONG=1 $(BIN)/pytest -q $$(grep -l D6TABLE_TEST_LONG tests/*/test_*.py)

# The types hold on Windows and macOS, and every dependency has a wheel there.
platforms: .venv/testing
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/python tools/check_wheels.py

lint: lint-python lint-plugins

lint-python: .venv/testing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-plugins: plugins/node_modules generate
	cd plugins && npm run check

bench: export PYTHONPATH := tests
bench: .venv/programs web tests/bench/peers/node_modules
	$(BIN)/python tests/bench/side_by_side.py
	$(BIN)/python tests/bench/rules.py
	$(BIN)/python tests/bench/campaign.py
	$(BIN)/python tests/bench/wire.py
	$(BIN)/python tests/bench/ops.py
	$(BIN)/python tests/bench/maps.py
	$(BIN)/python tests/bench/fights.py
	$(BIN)/python tests/bench/skirmish.py
	$(BIN)/python tests/bench/tactics.py
	$(BIN)/python tests/bench/scene_walls.py
	$(BIN)/python tests/bench/encounters.py
	$(BIN)/python tests/bench/growth.py
	$(BIN)/python tests/bench/hoarding.py
	$(BIN)/python tests/bench/stalls.py
	$(BIN)/python tests/bench/capacity.py
	$(BIN)/python tests/bench/page.py
	$(BIN)/python tests/bench/map_page.py
	$(BIN)/python tests/bench/reliability.py failover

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

# Tests run their own copies of these on free loopback ports. Without Debian's Chromium, Playwright's serves.
.venv/programs: .venv/testing Makefile
	command -v redis-server || $(APT_INSTALL) redis-server
	command -v nginx || test -x /usr/sbin/nginx || $(APT_INSTALL) nginx
	command -v chromium-headless-shell \
		|| { grep -q '^ID=debian' /etc/os-release && $(APT_INSTALL) chromium-headless-shell fonts-dejavu-core; } \
		|| $(BIN)/playwright install --with-deps --only-shell chromium
	command -v firefox-esr && command -v WebKitWebDriver && command -v Xvfb \
		|| ! grep -q '^ID=debian' /etc/os-release || $(APT_INSTALL) firefox-esr webkit2gtk-driver xvfb
	touch $@

%/node_modules: %/package.json %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@

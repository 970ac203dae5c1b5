PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --quiet --numprocesses auto --dist worksteal

.PHONY: install demo test test-integration test-faults test-cluster test-browser test-acceptance screenshots lint snapshots bench

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q cashops
	touch $@

demo: install
	$(BIN)/cashops demo

# The rules of each domain, on a few rows in memory. Each core has a worker, so no worker needs threads.
test: install
	POLARS_MAX_THREADS=1 $(PYTEST) -m "not (integration or faults or browser or cluster)"

# Whole runs, the command line, the console's API, Dagster, and connectors with their servers.
test-integration: install
	$(PYTEST) -m integration

# FAULT_ROUNDS=50 tries many more moments and kinds of damage.
test-faults: install
	$(PYTEST) -m faults

# Needs PostgreSQL and Redis, which it starts on loopback. The lifecycle's own tests run again, in PostgreSQL.
test-cluster: install
	$(PYTEST) --postgres -m "not faults" \
		cashops_tests/cluster cashops_tests/domains/collections/test_lifecycle.py cashops_tests/domains/collections/test_sending.py

# Needs Debian's chromium. The tests share one console, so they run one at a time.
test-browser: install
	$(BIN)/python -m pytest --quiet -m browser cashops_tests/console

# Checks of the command line on public data, which are kept beside the checkout.
test-acceptance: install
	$(PYTEST) ../shared/acceptance \
		$(patsubst %,../shared/targets/test_%.py,defaults exports graph group receipts screening short_history)

# Takes the pictures in docs/images again, from a new demo.
screenshots: install
	$(BIN)/python -m cashops_tests.console.screenshots

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes docs/reference and the tests' snapshots again, after a change that is meant to alter them.
snapshots: install
	CASHOPS_UPDATE_SNAPSHOTS=1 $(BIN)/python -m pytest --quiet -k test_snapshot

# make bench ONLY="chain up" runs just those. docs/accuracy.md says what the folder of public data holds.
CASHOPS_BENCH_DATA ?= ../shared/data
bench: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	CASHOPS_BENCH_DATA="$(CASHOPS_BENCH_DATA)" $(BIN)/python -m cashops_tests.benchmarks $(ONLY)

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
RUN_HOME ?= $(CURDIR)/.run
SEND := $(BIN)/pbmserv --home $(RUN_HOME) send --from ann@example.org

.PHONY: run demo test lint docs bench

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q pbmserv
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

$(VENV)/installed-bench: $(VENV)/installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	touch $@

# Without the page's address, nobody could sign in to it.
$(RUN_HOME)/pbmserv.toml:
	mkdir -p -m 700 $(RUN_HOME)
	echo 'web_url = "http://127.0.0.1:8080"' > $@

run: $(VENV)/installed $(RUN_HOME)/pbmserv.toml
	@echo 'To play a first turn, run these in another terminal, in this folder:'
	@echo
	@echo '  $(SEND) "hello, I want to play"'
	@echo '  $(SEND) --reply "yes"'
	@echo '  $(SEND) --reply "PASS"'
	@echo
	@echo 'PASS lets the server place your armies; the report shows how to place them yourself.'
	@echo
	@exec $(BIN)/pbmserv --home $(RUN_HOME) serve

demo: $(VENV)/installed
	$(BIN)/pbmserv demo

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(PYTEST_FLAGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: $(VENV)/installed
	$(BIN)/python -m pbmserv.commands > docs/commands.md

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# In a container the only user may be root, whom Jupyter refuses unless told.
AS_ROOT = $(if $(filter 0,$(shell id -u)),--allow-root)
# A notebook's cells share a kernel, so each file stays with one worker.
PYTEST = $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: paper test test-slow lab handouts study update lint bench

paper: $(VENV)/has-test
	$(BIN)/python -m hatlib reproduce

test: $(VENV)/has-test
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/has-test
	$(PYTEST) -m slow

# The terminal's shell is named because a login shell would reset the path.
lab: $(VENV)/has-test
	PATH="$$(cd $(BIN) && pwd):$$PATH" JUPYTER_PREFER_ENV_PATH=1 python -m jupyterlab $(AS_ROOT) \
		--ServerApp.root_dir=. \
		--ServerApp.terminado_settings="{'shell_command': ['$${SHELL:-sh}']}" \
		--ContentsManager.pre_save_hook=hatpaper.running.notebook_file.before_save \
		$(LAB_OPTIONS) notebooks/00_start_here.ipynb

handouts: $(VENV)/has-test
	$(BIN)/python -m hatlib handout --all

study: $(VENV)/has-test
	$(BIN)/python -m hatlib.clue.study --out notebooks/data/clue_study.csv

# Rewrite what is committed, after a change to the library or a notebook.
update: $(VENV)/has-test
	$(BIN)/python -m hatlib reproduce --update
	$(BIN)/python -m hatpaper.article.relink
	$(BIN)/python -m hatpaper.site.build

lint: $(VENV)/has-lint
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy --strict hatlib hatpaper

bench: $(VENV)/has-bench
	$(BIN)/python tests/benchmarks/harness.py $(ONLY)

$(VENV)/has-%: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[$*]'
	touch $@

# Each target first sets up .venv. docs/building.md describes them.
PYTHON ?= python3
RUN := .venv/bin/python -m

.PHONY: book pdf lab outputs test bench lint test-frameworks test-browser test-released test-colab

book: .venv/book.installed
	$(RUN) lossbook build

pdf: .venv/book.installed
	$(RUN) lossbook build --pdf

lab: .venv/book.installed
	$(RUN) lossbook lab

outputs: .venv/book.installed
	$(RUN) lossbook outputs

test: .venv/book.installed
	$(RUN) pytest --nbval -n logical --maxprocesses 8

bench: .venv/frameworks.installed
	$(RUN) benchmarks

lint: .venv/dev.installed
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

test-frameworks: .venv/frameworks.installed
	$(RUN) pytest --nbval tests/frameworks book/practice/14-pytorch.ipynb

test-released: .venv/book.installed
	$(RUN) pytest -n logical --maxprocesses 8 --dist load tests/released

# A second environment, with the versions that Colab has.
NOTEBOOKS ?= book
test-colab:
	test -x .venv-colab/bin/pip || $(PYTHON) -m venv .venv-colab
	.venv-colab/bin/python -m pip install -r requirements/colab.txt --editable . nbval pytest-xdist
	.venv-colab/bin/python -m pytest --nbval -n logical --maxprocesses 8 $(NOTEBOOKS)

test-browser: .venv/dev.installed
	$(RUN) lossbook build --live
	$(RUN) pytest -n logical --maxprocesses 4 --dist load tests/browser

.venv/book.installed: requirements/book.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one, as in: make book PYTHON=python3.12")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	$(RUN) pip install -r requirements/book.txt
	$(RUN) pip install --no-deps --editable .
	touch $@

.venv/dev.installed .venv/frameworks.installed: .venv/%.installed: requirements/%.txt .venv/book.installed
	$(RUN) pip install -r $< -c requirements/book.txt
	touch $@

PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(wildcard dtcli/*/kernels/*.py dtcli/*/kernels/*.pxd)

.PHONY: build demo test lint clean

# A stale compiled kernel would hide its edited source, so every target builds first.
build: .venv/built

demo: build
	$(BIN)/dtree train datasets/weather.arff

test: build
	$(BIN)/pytest

lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf build .venv/built
	find dtcli -name '*.so' -delete

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/built

.venv/built: .venv/installed setup.py $(KERNELS)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

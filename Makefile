PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

# The tests start dozens of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint format openapi freeze pins image

install: $(READY)

# uv installs the pinned versions far faster than pip does.
$(READY): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Windvane needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet --constraint requirements.txt uv; }
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements.txt --editable .
	touch $@

demo: $(READY)
	$(BIN)/windvane demo

# More processes than cores, since many tests wait for a server.
test: lint
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/windvane openapi --check openapi

format: $(READY)
	$(BIN)/ruff check --fix --quiet
	$(BIN)/ruff format

openapi: $(READY)
	$(BIN)/windvane openapi openapi

# Needs buildah, and no Docker. BASE is any Debian image with Python 3.11 or later.
image:
	buildah build --isolation chroot --format docker --file infra/Dockerfile --tag windvane:dev \
		--build-arg EXTRAS='[local]' $(if $(BASE),--build-arg PYTHON=$(BASE)) .
	container=$$(buildah from --pull-never windvane:dev) && trap 'buildah rm $$container' EXIT && \
		buildah run --isolation chroot --workingdir /tmp $$container -- windvane demo

# At a release: what clients may rely on from then on.
freeze: openapi
	for file in openapi/*.json; do $(BIN)/python -m json.tool --compact $$file openapi/frozen/$$(basename $$file); done

# Run after changing the dependencies in pyproject.toml.
pins:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.txt

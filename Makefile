# `make help` lists the targets. Files in mk/ add their own, and can extend these:
#   test::, lint::, generate::   are double-colon rules, so each file may add one more
#   provider: FILE               builds one more program
#   GO_MODULES += DIR            vets and lints one more module

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
export CGO_ENABLED := 0

VERSION := $(shell cat VERSION)
LDFLAGS := -s -w -X main.version=$(VERSION)
LOCATE := tools/locate.sh

PLUGIN := bin/pulumi-resource-influxdb
TFGEN := bin/pulumi-tfgen-influxdb
SCHEMA := provider/cmd/pulumi-resource-influxdb/schema.json
SCHEMA_STAMP := bin/.schema
VENV := .venv
VENV_STAMP := $(VENV)/.complete
LINTERS_STAMP := $(VENV)/.linters
PIP_INSTALL := $(VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile

GO_MODULES := terraform provider provider/nogetter provider/shim tests
GO_SOURCES := $(shell find terraform provider \( -name '*.go' ! -name '*_test.go' -o -name go.mod -o -name '*.py' -o -name '*.tmpl' \) ! -path '*/testserver/*')
# Folders count too: removing a note changes only its folder.
PAGE_SOURCES := $(wildcard examples/resources/*/Pulumi.yaml examples/resources/*/*/Pulumi.yaml \
	examples/functions/*/Pulumi.yaml terraform/examples/resources/*/import.sh \
	terraform/notes terraform/notes/* terraform/notes/shared/*)

# The tests run programs that Go's test cache knows nothing of.
# GOGC trades memory for CPU in them and the linker. `make lint` runs go vet.
GO_TEST := GOGC=400 go test -count=1 -timeout 30m -vet=off

# What the tests had to do without, for the last line of `make test`.
export TEST_SKIPS := $(CURDIR)/bin/.skipped
TEST_TOOLS := pulumi yaml-host influxd2 influxd1 influxd16 tf-cli terraform terraform013 tofu

# $(call need,PROGRAM,PURPOSE) stops with one line if the program is missing.
need = @source tools/lib.sh && need $(1) "$(2)"
NEED_GO := $(call need,go,to build the provider (https://go.dev/dl))

# Downloads wait for the network, so they go on beside the compiler. Builds from source would only compete with it.
SIDE_BY_SIDE := --no-print-directory $(if $(filter 1,$(FROM_SOURCE)),,--jobs=4)

.PHONY: help provider tfgen install demo test test_terraform test_provider test_pulumi
.PHONY: generate check_generated lint lint_provider lint_python tidy tools tools-path clean
.PHONY: quick_plugin any_pulumi locate_any-pulumi locate_influxd2

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z_-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Run the README's program against a throwaway InfluxDB
	@$(MAKE) $(SIDE_BY_SIDE) --silent locate_influxd2 locate_any-pulumi $(VENV_STAMP) quick_plugin
	@$(VENV)/bin/python tools/demo.py

provider: $(PLUGIN) ## Build the plugin into bin/

tfgen: $(SCHEMA_STAMP) ## Generate schema.json

generate:: tfgen ## Generate every committed file that is not written by hand

check_generated: ## Fail if `make generate` changes anything
	@snapshot() { git diff HEAD | git hash-object --stdin; git ls-files --others --exclude-standard; }; \
	before=$$(snapshot); \
	$(MAKE) --no-print-directory generate; \
	if [ "$$before" != "$$(snapshot)" ]; then \
		git status --short; echo "error: generated files were stale; commit what 'make generate' has just written." >&2; exit 1; \
	fi

install: ## Install the plugin for your own Pulumi programs
	@$(MAKE) $(SIDE_BY_SIDE) --silent any_pulumi quick_plugin
	@pulumi=$$(command -v pulumi || $(LOCATE) any-pulumi); \
	"$$pulumi" plugin install resource influxdb $(VERSION) --file $(PLUGIN) --reinstall
	@echo "Installed the influxdb plugin $(VERSION)."

test:: test_provider test_terraform test_pulumi ## Run every test whose tools can be had, those on real servers included
	@tools/test-tools.sh report

test_terraform: tools ## Test the framework provider, under OpenTofu or Terraform
	cd terraform && $(GO_TEST) ./...

test_provider: $(SCHEMA_STAMP) ## Test the mapping to Pulumi
	cd provider && $(GO_TEST) ./...

test_pulumi: tools $(PLUGIN) ## Test through the Pulumi engine, every example included
	cd tests && $(GO_TEST) ./...

lint:: lint_provider lint_python ## Run every linter

lint_provider: ## Run go vet and golangci-lint on every hand-written Go module
	@lint=$$($(LOCATE) golangci-lint); \
	for module in $(GO_MODULES); do \
		echo "Linting $$module"; \
		(cd $$module && go vet ./... && "$$lint" run --allow-parallel-runners --config "$(CURDIR)/.golangci.yml" ./...) || failed=1; \
	done; \
	exit $${failed:-0}

lint_python: $(LINTERS_STAMP) ## Run ruff and mypy on hand-written Python
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	@# One at a time, since every Pulumi program is called __main__.py.
	git ls-files '*.py' ':!sdk' | xargs -n 1 $(VENV)/bin/mypy

tidy: ## Bring every go.mod and go.sum up to date
	for module in $(GO_MODULES); do go mod tidy -C $$module; done

tools: ## Find, download or build the programs that the tests run
	@tools/test-tools.sh get $(TEST_TOOLS)

tools-path: ## Print the PATH entries that hold pulumi, its YAML host and influxd
	@$(LOCATE) any-pulumi yaml-host influxd2 | sed 's|/[^/]*$$||' | awk '!seen[$$0]++' | paste -s -d : -

clean: ## Remove what was built in this checkout; the cached tools stay
	rm -rf bin dist $(VENV)

locate_any-pulumi locate_influxd2:
	@$(LOCATE) $(@:locate_%=%) >/dev/null

any_pulumi:
	@command -v pulumi >/dev/null || $(LOCATE) any-pulumi >/dev/null

# In an untouched clone the committed schema is the right one, so the generator need not be compiled.
# GOGC speeds up the compiler on the largest packages. Unlike a compiler flag, it makes no second copy in Go's cache.
quick_plugin:
	@if [ -e $(TFGEN) ] || [ -n "$$(git status --porcelain -- terraform provider examples 2>/dev/null)" ]; \
	then $(MAKE) $(PLUGIN); else GOGC=400 $(MAKE) $(PLUGIN) PLUGIN_SCHEMA=$(SCHEMA); fi

$(TFGEN): $(GO_SOURCES)
	$(NEED_GO)
	@test -e $@ || echo "Building the schema's generator (about 5 minutes on two cores if Go's cache is empty)." >&2
	go build -C provider -ldflags '-s -w' -o ../$@ ./cmd/$(@F)
	@touch $@

# The schema is a prerequisite of its own stamp, so that a copy put there by git is never taken for a fresh one.
$(SCHEMA_STAMP): $(TFGEN) $(PAGE_SOURCES) $(wildcard $(SCHEMA))
	$(TFGEN) -root . -out $(SCHEMA)
	@touch $@

PLUGIN_SCHEMA := $(SCHEMA_STAMP)
$(PLUGIN): $(PLUGIN_SCHEMA) $(GO_SOURCES) VERSION
	$(NEED_GO)
	@echo "Building the plugin (about 3 minutes on two cores if Go's cache is empty)." >&2
	go build -C provider -ldflags '$(LDFLAGS)' -o ../$@ ./cmd/$(@F)
	@touch $@

# pip builds in the folder that it installs from, hence the copy of the SDK.
$(VENV_STAMP): tools/requirements.txt $(shell find sdk/python -name '*.py' -o -name '*.toml' 2>/dev/null)
	$(call need,python3,for the Python SDK (3.10 or later))
	@echo "Installing the Python SDK into $(VENV) (under a minute)." >&2
	@test -x $(VENV)/bin/pip || python3 -m venv $(VENV)
	@rm -rf $(VENV)/sdk && cp -R sdk/python $(VENV)/sdk
	@$(PIP_INSTALL) --constraint tools/requirements.txt ./$(VENV)/sdk
	@touch $@

$(LINTERS_STAMP): $(VENV_STAMP)
	@echo "Installing the Python linters into $(VENV) (under a minute)." >&2
	@$(PIP_INSTALL) --requirement tools/requirements.txt
	@touch $@

-include mk/*.mk

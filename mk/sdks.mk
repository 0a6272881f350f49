# The five SDKs: generating, packaging and proving them.

GEN_SDKS := bin/gen-sdks
PACKAGES := plugin python nodejs java dotnet
GO_MODULES += examples/quickstart/go

.PHONY: build_sdks packages test_sdks $(PACKAGES:%=package_%)

build_sdks: $(GEN_SDKS) $(SCHEMA_STAMP) ## Generate the five SDKs into sdk/
	$(GEN_SDKS) -root .

generate:: build_sdks

packages: $(PACKAGES:%=package_%) ## Write the SDK packages and the plugin archive to dist/

$(PACKAGES:%=package_%): package_%: dist/.built/%

# `make test` runs these as part of test_pulumi. Each proof builds the package that it needs.
test_sdks: tools $(PLUGIN) ## Install each package outside the checkout and run the quickstart with it
	cd tests && $(GO_TEST) ./sdks/...

$(GEN_SDKS): $(filter-out %_test.go,$(wildcard provider/cmd/gen-sdks/*)) provider/go.mod
	$(NEED_GO)
	go build -C provider -ldflags '-s -w' -o ../$@ ./cmd/$(@F)
	@touch $@

dist/.built/plugin: $(PLUGIN) tools/package.sh
	tools/package.sh plugin

# Folders count too: removing a file changes only its folder.
.SECONDEXPANSION:
dist/.built/%: tools/package.sh $$(shell find sdk/$$*)
	tools/package.sh $*

# The five SDKs: generating, packaging and proving them.

GEN_SDKS := bin/gen-sdks
PACKAGES := plugin python nodejs java dotnet

.PHONY: build_sdks lint_quickstart packages test_sdks $(PACKAGES:%=package_%)

build_sdks: $(GEN_SDKS) $(SCHEMA_STAMP) ## Generate the five SDKs into sdk/
	$(GEN_SDKS) -root .

generate:: build_sdks

lint:: lint_quickstart

# A template can have no `replace` line, so the linters get a copy that has one.
lint_quickstart:
	@mkdir -p bin/quickstart && cp examples/quickstart/go/{main.go,go.mod,go.sum} bin/quickstart
	@go mod edit -C bin/quickstart -replace "$$(go list -C sdk -m)=../../sdk"
	@$(MAKE) --no-print-directory lint_provider GO_MODULES=bin/quickstart

packages: $(PACKAGES:%=package_%) ## Write the SDK packages and the plugin archive to dist/

# `make test` runs these as part of test_pulumi. Each proof builds the package that it needs.
test_sdks: tools $(PLUGIN) ## Install each package outside the checkout and run the quickstart with it
	cd tests && $(GO_TEST) ./sdks/...

$(GEN_SDKS): $(filter-out %_test.go,$(wildcard provider/cmd/gen-sdks/* provider/internal/sdkgen/* provider/internal/offline/* provider/internal/enums/* provider/internal/names/*)) provider/go.mod
	$(NEED_GO)
	go build -C provider -ldflags '-s -w' -o ../$@ ./cmd/$(@F)
	@touch $@

# $(call package,NAME,FILE_IN_DIST,SOURCES)
define package
package_$(1): dist/$(2)
dist/$(2): $(3) tools/package.sh
	@tools/package.sh $(1)
	@test ! -e $$@ || echo "Wrote $$@"
endef

# Folders count too: removing a file changes only its folder.
sdk_files = $(shell find sdk/$(1) 2>/dev/null)
PLATFORM := $(shell go env GOOS GOARCH 2>/dev/null | paste -s -d - -)

$(eval $(call package,plugin,pulumi-resource-influxdb-v$(VERSION)-$(PLATFORM).tar.gz,$(PLUGIN)))
$(eval $(call package,python,pulumi_influxdb-$(VERSION)-py3-none-any.whl,$(call sdk_files,python)))
$(eval $(call package,nodejs,seriesops-influxdb-$(VERSION).tgz,$(call sdk_files,nodejs)))
$(eval $(call package,java,influxdb-$(VERSION).jar,$(call sdk_files,java)))
$(eval $(call package,dotnet,SeriesOps.InfluxDB.$(VERSION).nupkg,$(call sdk_files,dotnet)))

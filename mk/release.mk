# Preparing a release. docs/releasing.md gives the steps.

.PHONY: prepare snapshot lint_release

prepare: ## Rename the owner everywhere and regenerate: make prepare OWNER=name
	@tools/rename-owner.sh "$$OWNER"
	$(MAKE) tfgen build_sdks

snapshot: ## Build every platform's release archives into dist/release, publishing nothing
	VERSION=$(VERSION) "$$($(LOCATE) goreleaser)" release --snapshot --clean --skip=sign

lint:: lint_release

lint_release: ## Check .goreleaser.yml and the GitHub workflows
	"$$($(LOCATE) goreleaser)" check --quiet
	"$$($(LOCATE) actionlint)"

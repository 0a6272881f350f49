# Preparing a release. docs/releasing.md gives the steps.

RELEASE := $(VERSION)

.PHONY: prepare freeze snapshot lint_release

prepare: ## Rename the owner everywhere and regenerate: make prepare OWNER=name
	@tools/rename-owner.sh "$$OWNER"
	$(MAKE) generate

freeze: tools ## Record the state and the interface of this version, for later ones to keep; RELEASE=name picks another folder
	cd tests && $(GO_TEST) ./release -run '^TestFreeze$$' -freeze='$(RELEASE)'

snapshot: ## Build every platform's release archives into dist/, publishing nothing
	VERSION=$(VERSION) "$$($(LOCATE) goreleaser)" release --snapshot --clean --skip=sign
	goreleaser=$$($(LOCATE) goreleaser) && cd terraform && VERSION=$(VERSION) "$$goreleaser" release --snapshot --clean --skip=sign

lint:: lint_release

lint_release: ## Check .goreleaser.yml and the GitHub workflows
	"$$($(LOCATE) goreleaser)" check --quiet .goreleaser.yml terraform/.goreleaser.yml
	"$$($(LOCATE) actionlint)"

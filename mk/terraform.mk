# The provider for Terraform and OpenTofu, and the commands.

TERRAFORM_PROVIDER := bin/terraform-provider-influxdb
COMMANDS := bin/influxdb-adopt bin/influxdb-check bin/influxdb-copy

BINDIR := $(HOME)/.local/bin

.PHONY: terraform_provider install_commands install_terraform terraform_docs

provider: $(COMMANDS)

test_pulumi: $(TERRAFORM_PROVIDER) $(COMMANDS)

terraform_provider: $(TERRAFORM_PROVIDER) ## Build the provider for Terraform and OpenTofu into bin/

install_commands: $(COMMANDS) ## Install influxdb-adopt, influxdb-check and influxdb-copy into BINDIR, by default ~/.local/bin
	@mkdir -p "$(BINDIR)" && install $^ "$(BINDIR)" && echo "Installed $(^F) into $(BINDIR)."

install_terraform: $(TERRAFORM_PROVIDER) ## Install the provider where `terraform init` and `tofu init` look first
	@folder="$$HOME/.terraform.d/plugins/registry.terraform.io/seriesops/influxdb/$(VERSION)/$$(go env GOOS)_$$(go env GOARCH)"; \
	mkdir -p "$$folder" && cp $< "$$folder/$(<F)_v$(VERSION)" && echo "Installed into $$folder."

terraform_docs: $(TERRAFORM_PROVIDER) ## Generate the Terraform Registry's pages into terraform/docs
	tools/terraform-docs.sh

generate:: terraform_docs

$(TERRAFORM_PROVIDER): $(filter terraform/%,$(GO_SOURCES)) VERSION
	$(NEED_GO)
	go build -C terraform -ldflags '$(LDFLAGS)' -o ../$@ .
	@touch $@

bin/influxdb-adopt: $(SCHEMA_STAMP)

$(COMMANDS): $(GO_SOURCES) VERSION
	$(NEED_GO)
	go build -C provider -ldflags '$(LDFLAGS)' -o ../$@ ./cmd/$(@F)
	@touch $@

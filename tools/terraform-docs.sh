#!/usr/bin/env bash
# Writes terraform/docs from the schema of bin/terraform-provider-influxdb and terraform/examples.
set -euo pipefail
# shellcheck source=tools/lib.sh
source "$(dirname "$0")/lib.sh"
root=$(dirname "$TOOLS")
generator=$("$TOOLS/locate.sh" tfplugindocs)
# Only Terraform's own schema output has identities and list resources.
terraform=$("$TOOLS/locate.sh" terraform)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# tfplugindocs looks for the provider under this address only.
echo 'terraform {
  required_providers { influxdb = { source = "hashicorp/influxdb" } }
}' >"$work/main.tf"
echo "provider_installation {
  dev_overrides { \"hashicorp/influxdb\" = \"$root/bin\" }
}" >"$work/cli.tfrc"
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE="$work/cli.tfrc"
"$terraform" -chdir="$work" providers schema -json >"$work/schema.json"
"$generator" generate --provider-dir "$root/terraform" --provider-name influxdb --rendered-provider-name InfluxDB \
  --providers-schema "$work/schema.json" >"$work/log" 2>&1 || fail "tfplugindocs failed: $(tail -n 5 "$work/log")"

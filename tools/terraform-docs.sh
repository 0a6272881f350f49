#!/usr/bin/env bash
# Writes terraform/docs from the schema of bin/terraform-provider-influxdb, terraform/examples and terraform/notes.
set -euo pipefail
# shellcheck source=tools/lib.sh
source "$(dirname "$0")/lib.sh"
root=$(dirname "$TOOLS")
generator=$("$TOOLS/locate.sh" tfplugindocs)
# Only Terraform's own schema output has identities and list resources.
terraform=$("$TOOLS/locate.sh" terraform)
work=$(mktemp -d)
# tfplugindocs takes this folder only as a path from the provider's.
templates=bin/terraform-templates
trap 'rm -rf "$work" "${root:?}/$templates"' EXIT

# define NAME FILE prints the file, without its last line break, as a named template.
define() { printf '{{define "%s"}}%s{{end}}' "$1" "$(cat "$2")"; }

page="$TOOLS/tfplugindocs/resource.md.tmpl"
mkdir -p "$root/$templates/resources"
cp "$page" "$root/$templates/resources.md.tmpl"
for notes in "$root"/terraform/notes/*.md; do
  {
    cat "$page"
    printf '\n{{template "notes" "terraform"}}\n'
    define notes "$notes"
    for part in "$root"/terraform/notes/shared/*.md; do
      define "$(basename "$part" .md)" "$part"
    done
  } >"$root/$templates/resources/$(basename "$notes").tmpl"
done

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
  --website-source-dir "../$templates" --providers-schema "$work/schema.json" >"$work/log" 2>&1 ||
  fail "tfplugindocs failed: $(tail -n 5 "$work/log")"

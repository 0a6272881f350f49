version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        terraform-knows-no-pulumi:
          files: ["${base-path}/terraform/**"]
          deny:
            - pkg: github.com/pulumi
              desc: the framework provider also serves Terraform and OpenTofu
        clients-know-no-framework:
          files: ["**/internal/influx/**", "**/internal/settings/**", "**/internal/duration/**", "**/internal/testserver/**"]
          deny:
            - {pkg: github.com/hashicorp/terraform-plugin-framework, desc: clients and test servers are plain Go}
            - {pkg: github.com/hashicorp/terraform-plugin-go, desc: clients and test servers are plain Go}
        shared-code-knows-no-generation:
          files: ["**/internal/crud/**", "**/internal/attrs/**", "**/internal/rotation/**", "**/internal/influx/**", "!$test"]
          deny:
            - &v1 {pkg: github.com/seriesops/pulumi-influxdb/terraform/internal/v1, desc: only internal/provider joins the generations}
            - &v2 {pkg: github.com/seriesops/pulumi-influxdb/terraform/internal/v2, desc: only internal/provider joins the generations}
            - &v3 {pkg: github.com/seriesops/pulumi-influxdb/terraform/internal/v3, desc: only internal/provider joins the generations}
            - &dedicated {pkg: github.com/seriesops/pulumi-influxdb/terraform/internal/dedicated, desc: only internal/provider joins the generations}
            - &provider {pkg: github.com/seriesops/pulumi-influxdb/terraform/internal/provider, desc: it imports this package}
        v1-stands-alone:
          files: ["**/internal/v1/**", "!$test"]
          deny: [*v2, *v3, *dedicated, *provider]
        v2-stands-alone:
          files: ["**/internal/v2/**", "!$test"]
          deny: [*v1, *v3, *dedicated, *provider]
        v3-stands-alone:
          files: ["**/internal/v3/**", "!$test"]
          deny: [*v1, *v2, *dedicated, *provider]
        dedicated-stands-alone:
          files: ["**/internal/dedicated/**", "!$test"]
          deny: [*v1, *v2, *v3, *provider]
        check-needs-no-bridge:
          files: ["**/internal/pulumistate/**", "**/internal/names/**"]
          deny:
            - pkg: github.com/pulumi/pulumi-terraform-bridge
              desc: it would triple the size of influxdb-check
        plugin-starts-quickly:
          files:
            - "${base-path}/provider/*.go"
            - "**/internal/middleware/*.go"
            - "**/cmd/pulumi-resource-influxdb/*.go"
            - "!$test"
          deny:
            - pkg: github.com/seriesops/pulumi-influxdb/provider/internal/schemagen
              desc: the program generators would slow the plugin's start
            - pkg: github.com/seriesops/pulumi-influxdb/provider/internal/sdkgen
              desc: the SDK generators would slow the plugin's start
    errorlint:
      # A second error is often given as text on purpose, so that errors.Is sees only the first.
      errorf: false
  exclusions:
    presets:
      # Names explain themselves; a comment is for the reason.
      - comments
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

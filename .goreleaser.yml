# To ship another program, add one entry to builds and one to archives.
# terraform/.goreleaser.yml builds terraform-provider-influxdb. tools/publish.sh publishes both.
version: 2
project_name: pulumi-influxdb
dist: dist/release

env:
  - CGO_ENABLED=0

builds:
  - id: plugin
    dir: provider
    main: ./cmd/pulumi-resource-influxdb
    binary: pulumi-resource-influxdb
    goos: &systems [linux, darwin, windows]
    goarch: &processors [amd64, arm64]
    ldflags: -s -w -X main.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: adopt
    dir: provider
    main: ./cmd/influxdb-adopt
    binary: influxdb-adopt
    goos: *systems
    goarch: *processors
    ldflags: -s -w -X main.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: check
    dir: provider
    main: ./cmd/influxdb-check
    binary: influxdb-check
    goos: *systems
    goarch: *processors
    ldflags: -s -w -X main.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: copy
    dir: provider
    main: ./cmd/influxdb-copy
    binary: influxdb-copy
    goos: *systems
    goarch: *processors
    ldflags: -s -w -X main.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: plugin
    ids: [plugin]
    # Pulumi downloads exactly this name, and expects tar.gz on Windows too.
    name_template: pulumi-resource-influxdb-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    files: [LICENSE]
  - id: adopt
    ids: [adopt]
    name_template: influxdb-adopt-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    files: [LICENSE]
  - id: check
    ids: [check]
    name_template: influxdb-check-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    files: [LICENSE]
  - id: copy
    ids: [copy]
    name_template: influxdb-copy-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    files: [LICENSE]

checksum:
  name_template: pulumi-influxdb_{{ .Version }}_checksums.txt

# A release takes its version from the tag, which the workflow compares with the VERSION file. `make snapshot` passes
# that file's content.
snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.0-dev" }}'

git:
  ignore_tags: ["sdk/*", "terraform-*"]

release:
  disable: true

changelog:
  disable: true

// Package cmd holds what the commands in its folders share.
package cmd

import _ "embed"

// Schema is the package's schema.json, which lies where the Pulumi Registry looks for it.
//
//go:embed pulumi-resource-influxdb/schema.json
var Schema []byte

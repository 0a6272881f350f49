// Package shim lets the Pulumi provider reach the framework provider, which is internal to the terraform module.
// Go checks "internal" by import path, so this module's path lies below that module's, whatever its folder.
package shim

import (
	framework "github.com/hashicorp/terraform-plugin-framework/provider"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
)

// New returns the framework provider, which words its messages for the given engine.
func New(version string, engine dialect.Engine) framework.Provider {
	return provider.New(version, engine)
}

// Package inventory lets the commands reach the internal package of that name.
// They do not use the public one, whose types are fixed for its users' sake.
package inventory

import "github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"

type (
	Settings  = inventory.Settings
	Request   = inventory.Request
	Inventory = inventory.Inventory
	Listing   = inventory.Listing
	Object    = inventory.Object
)

var (
	Types = inventory.Types
	Take  = inventory.Take
)

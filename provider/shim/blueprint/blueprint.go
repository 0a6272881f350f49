// Package blueprint lets influxdb-adopt reach the internal package of that name, and the functions that draft one.
package blueprint

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/migrate"
)

type (
	Program   = blueprint.Program
	Resource  = blueprint.Resource
	Target    = blueprint.Target
	Value     = blueprint.Value
	List      = blueprint.List
	Map       = blueprint.Map
	Fields    = blueprint.Fields
	Blocks    = blueprint.Blocks
	Link      = blueprint.Link
	File      = blueprint.File
	Text      = blueprint.Text
	Blank     = blueprint.Blank
	Setting   = blueprint.Setting
	Move      = migrate.Move
	Migration = migrate.Migration
	Pair      = migrate.Pair
)

var (
	Draft          = inventory.Draft
	DraftMigration = inventory.DraftMigration
	Unset          = blueprint.Unset
	ErrNoWay       = migrate.ErrNoWay
)

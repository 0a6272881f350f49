// Package transfer lets influxdb-copy reach the internal package of that name.
package transfer

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/transfer"
)

type (
	Request      = transfer.Request
	Server       = transfer.Server
	Pair         = transfer.Pair
	Hold         = transfer.Hold
	Names        = transfer.Names
	Choice       = transfer.Choice
	Result       = transfer.Result
	Outcome      = transfer.Outcome
	Difference   = transfer.Difference
	Progress     = transfer.Progress
	Stage        = transfer.Stage
	Side         = transfer.Side
	SideError    = transfer.SideError
	RequestError = transfer.RequestError
)

const (
	Skip      = transfer.Skip
	Split     = transfer.Split
	Rename    = transfer.Rename
	AsInteger = transfer.AsInteger

	Equal       = transfer.Equal
	NotCompared = transfer.NotCompared
	Differs     = transfer.Differs
	CannotHold  = transfer.CannotHold

	Surveying = transfer.Surveying
	Copying   = transfer.Copying
	Proving   = transfer.Proving

	Source = transfer.Source
	Target = transfer.Target
)

var (
	Run           = transfer.Run
	ParseDuration = duration.Parse
)

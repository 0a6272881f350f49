package influxv3

import (
	"context"
	"math"
)

// Limits are how much of a schema the server takes.
type Limits struct {
	// Tables is for all databases together, of which TablesInUse are taken.
	Tables, TablesInUse int64
	// Columns is for each table, and counts the time. Tags is how many of them may be tags.
	Columns, Tags int64
}

// NoLimits stands for those of a server that does not tell.
var NoLimits = Limits{Tables: math.MaxInt64, Columns: math.MaxInt64, Tags: math.MaxInt64}

// Limits are fixed in Core, and flags of Enterprise. Asking takes an admin token.
func (c *Client) Limits(ctx context.Context) (Limits, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return NoLimits, err
	}
	limits := Limits{Tables: 2000, Columns: 500, Tags: math.MaxInt64}
	if server.Minor < 10 {
		limits.Tags = 256
	}
	if server.Build == "Enterprise" {
		nodes, err := c.Nodes(ctx)
		if err != nil || len(nodes) == 0 || nodes[0].Flags == nil {
			return NoLimits, err
		}
		limits.Tables = nodes[0].Flags.number("num-table-limit", 10_000)
		limits.Columns = nodes[0].Flags.number("num-total-columns-per-table-limit", limits.Columns)
	}
	tables, err := c.tableRows(ctx, "", "")
	limits.TablesInUse = int64(len(tables))
	return limits, err
}

// ReservedColumns are the names that no tag or field may have.
var ReservedColumns = []string{"time", "__chunk_order"}

// CheckLoaded returns an error if the server may hold points that it has not shown since its last start.
func (c *Client) CheckLoaded(ctx context.Context) error { return c.checkLoaded(ctx, c.metrics(ctx)) }

package v1

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
)

// writeLimits are the part of a policy's model that bounds the times of new points. Null is no limit.
type writeLimits struct {
	FutureWriteLimit types.String `tfsdk:"future_write_limit"`
	PastWriteLimit   types.String `tfsdk:"past_write_limit"`
}

func futureWriteLimitAttribute() schema.StringAttribute {
	return attrs.Retention(attrs.Optional(
		"How far ahead of the server's clock a new point's time may be, such as `6h`. "+
			"The server refuses later ones. Needs InfluxDB 1.12. When left out, or `forever`, there is no limit.",
	), time.Second)
}

func pastWriteLimitAttribute() schema.StringAttribute {
	return attrs.Retention(attrs.Optional(
		"How far behind the server's clock a new point's time may be, such as `2d`. "+
			"The server refuses older ones, and keeps those that it has. A limit that would drop the results of a "+
			"downsampling or a continuous query is refused. "+
			"Needs InfluxDB 1.12. When left out, or `forever`, there is no limit.",
	), time.Second)
}

// writeLimit describes either attribute. A limit stops new points only, so no value of it loses a stored one.
var writeLimit = crud.Attr{Needs: hasWriteLimits, Harmless: true}

func hasWriteLimits(server influx.Server) error {
	if server.Major == 1 && server.Minor < 12 {
		return fmt.Errorf("needs InfluxDB 1.12 or later, but `url` names %s: remove it, or upgrade the server", server)
	}
	return nil
}

// readFrom keeps the spelling of a limit that is as the server has it.
func (l writeLimits) readFrom(p influxv1.Policy) writeLimits {
	return writeLimits{
		FutureWriteLimit: limitValue(l.FutureWriteLimit, p.FutureWriteLimit.Duration),
		PastWriteLimit:   limitValue(l.PastWriteLimit, p.PastWriteLimit.Duration),
	}
}

func limitValue(current types.String, actual time.Duration) types.String {
	switch {
	case actual == 0 && attrs.Given(current) && attrs.DurationOf(current) == 0:
		return current
	case actual == 0:
		return types.StringNull()
	}
	return attrs.DurationValue(current, actual)
}

// changedFrom is nil for a limit that stays, so that a server without limits never meets the clause.
func (l writeLimits) changedFrom(prior writeLimits) (future, past *time.Duration) {
	return changedLimit(prior.FutureWriteLimit, l.FutureWriteLimit), changedLimit(prior.PastWriteLimit, l.PastWriteLimit)
}

func changedLimit(from, to types.String) *time.Duration {
	if attrs.DurationOf(from) == attrs.DurationOf(to) {
		return nil
	}
	return new(attrs.DurationOf(to))
}

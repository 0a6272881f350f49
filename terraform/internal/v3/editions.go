package v3

import (
	"context"
	"errors"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

type client = *influxv3.Client

var generation = &crud.Generation[client]{
	Major:    3,
	Connect:  influxv3.New,
	AskFirst: true,
	Flat:     true,
	Traits:   client.Traits,
}

// define asks for 3.3, the first version with all the system tables that we read, unless the kind needs more.
func define[M any](spec crud.Spec[client, M]) crud.Kind {
	if spec.Needs.Server == nil {
		spec.Needs.Server = atLeast(3)
	}
	return crud.Define(generation, spec)
}

func atLeast(minor int) func(influx.Server) error {
	return func(server influx.Server) error {
		if server.Version != "" && server.Minor < minor {
			return fmt.Errorf("this needs InfluxDB 3.%d or later, but `url` names %s: upgrade the server", minor, server)
		}
		return nil
	}
}

// warnOfPlacement is for the replacement of a trigger or a cache. Enterprise does not report which nodes run one, and
// its specification and its source disagree on how to name them.
func warnOfPlacement[M any](ctx context.Context, c client, change *crud.Change[M]) {
	if !change.Replacing() || !change.Connected {
		return
	}
	if server, _ := c.ServerIfUp(ctx); server.Build == "Enterprise" {
		report.Warn(
			ctx,
			"nodes-not-pinned",
			"The replacement is not pinned to nodes",
			"If the object was made by hand with a node specification, its replacement lacks that, "+
				"and gets the server's default placement.",
		)
	}
}

// enterpriseOnly is the NeedsFor of an attribute that Core would ignore or reject.
func enterpriseOnly(instead string) func(influx.Server) error {
	return func(server influx.Server) error {
		switch server.Build {
		case "":
			return errors.New(
				"needs InfluxDB 3 Enterprise, and the server did not name its edition: check `token`, " +
					"and that no proxy removes the X-Influxdb-Build header",
			)
		case "Core":
			return fmt.Errorf("needs InfluxDB 3 Enterprise, but `url` names %s: %s", server, instead)
		}
		return nil
	}
}

package v3

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
)

type client = *influxv3.Client

var generation = &crud.Generation[client]{Major: 3, Connect: influxv3.New, AskFirst: true, Flat: true}

// define asks for 3.3, the first version with all the system tables that we read, unless the kind needs more.
func define[M any](spec crud.Spec[client, M]) crud.Kind {
	if spec.Needs == nil {
		spec.Needs = atLeast(3)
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

// needEnterprise refuses an attribute that Core would ignore or reject.
func needEnterprise(ctx context.Context, c client, attribute, instead string) error {
	server, err := c.Server(ctx)
	switch {
	case err != nil:
		return err
	case server.Build == "":
		return crud.Invalid(attribute, "needs InfluxDB 3 Enterprise, and the server did not name its edition: check `token`, and that no proxy removes the X-Influxdb-Build header")
	case server.Build == "Core":
		return crud.Invalid(attribute, "needs InfluxDB 3 Enterprise, but `url` names %s: %s", server, instead)
	}
	return nil
}

// planEnterprise is needEnterprise for a preview, which passes if the server cannot say yet.
func planEnterprise(ctx context.Context, c client, connected bool, attribute, instead string) error {
	if !connected {
		return nil
	}
	if server, _ := c.ServerIfUp(ctx); server.Build == "" {
		return nil
	}
	return needEnterprise(ctx, c, attribute, instead)
}

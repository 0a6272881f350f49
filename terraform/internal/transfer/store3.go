package transfer

import (
	"context"
	"errors"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// InfluxDB 3 holds each write for up to a second, so its speed is what is under way at once.
const (
	batchBytes3 = 2 << 20
	writers3    = 16
)

// store3 is what only a database of InfluxDB 3 has.
type store3 struct {
	*influxv3.Scanner
	client *influxv3.Client
	isCore bool
	// blinks tells that queries can miss rows while the server moves them from its memory into files.
	blinks bool
}

func opener3(client *influxv3.Client, server influx.Server) opener {
	return func(ctx context.Context, name string) (*store, error) {
		scanner := client.Scanner(name)
		write := func(ctx context.Context, lines []byte) (string, error) {
			refusal, err := client.Write(ctx, name, lines)
			if err != nil {
				return refusalIn(err)
			}
			return refusal, nil
		}
		s := &store{
			Reader: scanner, id: name, process: client.ProcessID(ctx),
			write: write, batchBytes: batchBytes3, writers: writers3, dialect: lineprotocol.V3,
			reservedTags: influxv3.ReservedColumns, reservedFields: influxv3.ReservedColumns,
			three: &store3{
				Scanner: scanner, client: client, isCore: server.Build != "Enterprise", blinks: influxv3.Blinks(server),
			},
		}
		return s, describe3(ctx, client, name, s)
	}
}

// describe3 makes sure that the database is there, since a write would make it. Only an admin token reads retentions.
func describe3(ctx context.Context, client *influxv3.Client, name string, s *store) error {
	database, err := client.Database(ctx, name)
	if isForbidden(err) {
		_, err = s.Measurements(ctx)
	} else if err == nil {
		s.retention = database.Retention()
		s.tableRetentions, err = client.TableRetentions(ctx, name)
	}
	if errors.Is(err, influx.ErrNotFound) {
		return errors.New("there is no such database")
	}
	return err
}

func isForbidden(err error) bool {
	_, forbidden := influx.HasStatus(err, http.StatusForbidden)
	return forbidden
}

package transfer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// A store is a retention policy, a bucket or a database, with all that differs by generation.
type store struct {
	scan.Reader
	// name is as the user gave it.
	name string
	// id is the same for each name of it, and for no other store of its server. The server goes by its address, and
	// by its process if that shows, which is the same under any address.
	address, process, id string
	// write returns the server's reason if it has refused some or all of the lines.
	write func(ctx context.Context, lines []byte) (refusal string, err error)
	// batchBytes and writers are how to keep the server busy.
	batchBytes, writers int
	retries             int

	dialect lineprotocol.Dialect
	// shard is the time in which a field must keep its type. It is zero where a column keeps it for good, and where a
	// tag and a field cannot share a name.
	shard                        time.Duration
	reservedTags, reservedFields []string
	lacksUnsigned                bool
	// retention is zero for forever, and so are the limits on the times that may be written.
	retention, pastLimit, futureLimit time.Duration
	// tableRetentions take the place of retention.
	tableRetentions map[string]time.Duration

	// three is nil for the older generations.
	three *store3
}

func (s *store) is(other *store) bool {
	return s.id == other.id && (s.address == other.address || s.process != "" && s.process == other.process)
}

// startedAt stands for a server's process, and is empty if it does not tell.
func startedAt(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

func (s *store) retentionOf(measurement string) time.Duration {
	own, found := s.tableRetentions[measurement]
	if found {
		return own
	}
	return s.retention
}

// An opener finds the stores of one server by their names.
type opener func(ctx context.Context, name string) (*store, error)

func resolve(side Side, server Server) (settings.Settings, error) {
	resolved, err := settings.Resolve(server.Settings, server.Getenv)
	if err != nil {
		return resolved, &RequestError{side.blame(err)}
	}
	return resolved, nil
}

func connect(ctx context.Context, s settings.Settings, userAgent string) (opener, error) {
	transport := influx.NewTransport(s, userAgent)
	server, err := transport.IdentifyGeneration(ctx)
	if err != nil {
		return nil, err
	}
	var open opener
	switch server.Major {
	case 1:
		open = opener1(influxv1.New(transport))
	case 2:
		open = opener2(influxv2.New(transport), s.Org.Text)
	case 3:
		open = opener3(influxv3.New(transport), server)
	default:
		return nil, errors.New("`url` names the management API of Cloud Dedicated or Clustered, which holds no points")
	}
	return func(ctx context.Context, name string) (*store, error) {
		found, err := open(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("%q on %s: %w", name, server, err)
		}
		found.address = strings.Replace(s.URL.String(), "//localhost", "//127.0.0.1", 1)
		found.name, found.retries = name, s.MaxRetries
		return found, nil
	}, nil
}

package transfer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

func opener2(client *influxv2.Client, defaultOrg string) opener {
	return func(ctx context.Context, name string) (*store, error) {
		bucket, err := findBucket(ctx, client, name, defaultOrg)
		if err != nil {
			return nil, err
		}
		write := func(ctx context.Context, lines []byte) (string, error) {
			return refusalIn(client.Write(ctx, bucket.OrgID, bucket.ID, lines))
		}
		return &store{
			Reader: readerOf(ctx, client, bucket), id: bucket.ID, process: startedAt(client.Started(ctx)),
			write: write, batchBytes: olderBatchBytes, writers: olderWriters,
			dialect: lineprotocol.V1, shard: bucket.UsualShard(), retention: bucket.Retention(),
			// The server refuses the first three. It stores the others, and no Flux query reads them.
			reservedTags:   []string{"time", "_field", "_measurement", "_start", "_stop", "_time", "_value"},
			reservedFields: []string{"time"},
		}, nil
	}
}

// readerOf prefers InfluxQL, which gives a point's fields in one row.
func readerOf(ctx context.Context, client *influxv2.Client, bucket influxv2.Bucket) scan.Reader {
	mapping, found := client.MappingFor(ctx, bucket)
	if !found {
		return client.Scanner(bucket)
	}
	scanner := &influxv1.Scanner{
		Send: client.Send, Database: mapping.Database, Policy: mapping.RetentionPolicy, Shard: bucket.UsualShard(),
	}
	if !scanner.Reaches(ctx) {
		return client.Scanner(bucket)
	}
	return twoWays{scanner, client.Scanner(bucket)}
}

// twoWays reads long series of one field by Flux, for which the server takes a third of InfluxQL's time.
type twoWays struct {
	*influxv1.Scanner
	flux *influxv2.Scanner
}

func (r twoWays) Read(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	if r.suitsFlux(ctx, slice) {
		return r.flux.ReadPlain(ctx, slice, into)
	}
	return r.Scanner.Read(ctx, slice, into)
}

// suitsFlux leaves any error for InfluxQL to meet again.
func (r twoWays) suitsFlux(ctx context.Context, slice scan.Slice) bool {
	const longSeries = 100
	if slice.Rows < longSeries {
		return false
	}
	columns, err := r.Columns(ctx, slice.Measurement)
	types := slices.Concat(slices.Collect(maps.Values(columns.Fields))...)
	if err != nil || len(types) != 1 || types[0] == scan.String {
		return false
	}
	showsAll := true
	err = r.EachSeries(ctx, slice, func(tags []scan.Tag) {
		for _, tag := range tags {
			showsAll = showsAll && influxv2.ShowsTag(tag)
		}
	})
	return err == nil && showsAll
}

// findBucket tries each way to read a name, since that of an organization may hold slashes as a bucket's does.
func findBucket(ctx context.Context, client *influxv2.Client, name, defaultOrg string) (influxv2.Bucket, error) {
	if influxv2.IsID(name) {
		bucket, err := client.Bucket(ctx, name)
		if !errors.Is(err, influx.ErrNotFound) {
			return bucket, err
		}
	}
	found := map[string]influxv2.Bucket{}
	for _, reading := range readingsOf(name, defaultOrg) {
		buckets, err := client.BucketsIn(ctx, reading.org, reading.bucket)
		if err != nil {
			return influxv2.Bucket{}, err
		}
		for _, bucket := range buckets {
			found[bucket.ID] = bucket
		}
	}
	ids := slices.Sorted(maps.Keys(found))
	switch len(ids) {
	case 0:
		return influxv2.Bucket{}, errors.New(
			"there is no such bucket, or the credentials may not read it; write it as organization/bucket")
	case 1:
		return found[ids[0]], nil
	}
	return influxv2.Bucket{}, fmt.Errorf("it matches several buckets; give one of their IDs instead: %q", ids)
}

type bucketName struct{ org, bucket string }

func readingsOf(name, defaultOrg string) (readings []bucketName) {
	add := func(org, bucket string) {
		reading := bucketName{org, bucket}
		if org != "" && bucket != "" && !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	add(defaultOrg, name)
	for at, character := range name {
		if character == '/' {
			add(name[:at], name[at+1:])
			add(unescaped(name[:at]), unescaped(name[at+1:]))
		}
	}
	return readings
}

package transfer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// InfluxDB 1 and 2 parse each request on one core, and gain little from larger ones.
const (
	olderBatchBytes = 1 << 20
	olderWriters    = 4
)

func opener1(client *influxv1.Client) opener {
	return func(ctx context.Context, name string) (*store, error) {
		database, policy, err := findPolicy(ctx, client, name)
		if err != nil {
			return nil, withRights(err)
		}
		write := func(ctx context.Context, lines []byte) (string, error) {
			return refusalIn(withRights(client.Write(ctx, database, policy.Name, lines)))
		}
		return &store{
			Reader: client.Scanner(database, policy), id: database + "/" + policy.Name,
			process: startedAt(client.Diagnostics(ctx).Started),
			write:   write, batchBytes: olderBatchBytes, writers: olderWriters,
			dialect: lineprotocol.V1, shard: policy.ShardDuration.Duration, lacksUnsigned: true,
			reservedTags: []string{"time"}, reservedFields: []string{"time"},
			retention: policy.Retention.Duration,
			pastLimit: policy.PastWriteLimit.Duration, futureLimit: policy.FutureWriteLimit.Duration,
		}, nil
	}
}

// withRights replaces the client's advice, which asks for an administrator.
func withRights(err error) error {
	if failure, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); refused {
		failure.Advice = "set `username` and `password` to those of a user who may read the database, " +
			"and write it if it is the target"
	}
	return err
}

func findPolicy(ctx context.Context, client *influxv1.Client, name string) (string, influxv1.Policy, error) {
	database, policy, _ := strings.Cut(name, "/")
	database, policy = unescaped(database), unescaped(policy)
	if influxv1.CheckText(database) != nil {
		return "", influxv1.Policy{}, errors.New("write it as database/policy")
	}
	policies, err := client.Policies(ctx, database)
	if errors.Is(err, influx.ErrNotFound) {
		err = fmt.Errorf("there is no database %q", database)
	}
	if err != nil {
		return "", influxv1.Policy{}, err
	}
	at := slices.IndexFunc(policies, func(p influxv1.Policy) bool { return p.Name == policy })
	if at >= 0 {
		return database, policies[at], nil
	}
	var names []string
	for _, p := range policies {
		names = append(names, database+"/"+p.Name)
	}
	if policy == "" {
		return "", influxv1.Policy{}, fmt.Errorf("add a retention policy; the database has %q", names)
	}
	return "", influxv1.Policy{}, fmt.Errorf("there is no such retention policy; the database has %q", names)
}

// unescaped reads a part of an import's ID. One with a bare percent sign is taken as it is.
func unescaped(part string) string {
	text, err := url.PathUnescape(part)
	if err != nil {
		return part
	}
	return text
}

// refusalIn tells a write that the server has turned down for its lines from one that has failed.
func refusalIn(err error) (refusal string, failure error) {
	answer, refused := influx.HasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity)
	if refused {
		return answer.Error(), nil
	}
	return "", err
}

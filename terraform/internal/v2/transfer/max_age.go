package transfer

import (
	"context"
	"reflect"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// From 2.9 on, the server refuses a `max_age` outside these bounds. It brings one that an earlier version stored within
// them, and takes the zero that meant forever for a week, but goes on showing the stored number.
const (
	shortestAge = time.Minute
	longestAge  = 60 * duration.Day
	ageOfZero   = 7 * duration.Day
)

func boundsAge(server influx.Server) bool { return server.Major == 2 && server.Minor >= 9 }

// omittedAge is what leaving `max_age` out means: as long as the server allows.
func omittedAge(server influx.Server) time.Duration {
	if boundsAge(server) {
		return longestAge
	}
	return duration.Forever
}

// ageInEffect is how long a write really waits, given the number that the server shows.
func ageInEffect(server influx.Server, seconds int64) time.Duration {
	shown := time.Duration(seconds) * time.Second
	switch {
	case !boundsAge(server):
		return shown
	case shown <= 0:
		return ageOfZero
	}
	return min(max(shown, shortestAge), longestAge)
}

// ageToSend refuses what the server would reject, or take for something else.
func ageToSend(server influx.Server, declared types.String) (time.Duration, error) {
	if !attrs.Given(declared) {
		return omittedAge(server), nil
	}
	age := attrs.DurationOf(declared)
	if boundsAge(server) && (age < shortestAge || age > longestAge) {
		return 0, report.Refuse(rules.Unsupported, "max_age",
			`is %s, which %s does not allow: use "60s" to "60d", or leave it out for the longest`, declared, server)
	}
	return age, nil
}

// planMaxAge judges the value at any change of the replication, since the server may have been upgraded.
func planMaxAge(ctx context.Context, c *influxv2.Client, change *crud.Change[replicationModel]) error {
	age, prior := change.Plan.MaxAge, change.Prior.MaxAge
	isNew := change.Creating || change.Replacing()
	if isNew || !age.Equal(prior) {
		if err := crud.RefuseMonths("max_age", age.ValueString()); err != nil {
			return err
		}
	}
	if !isNew && !age.IsUnknown() && attrs.DurationOf(age) != attrs.DurationOf(prior) {
		report.Warn(ctx, "restart-needed", "A restart is needed",
			"The replication %s keeps its old `max_age` until the server restarts.", change.Plan.Name)
	}
	if !change.Connected || !attrs.Given(age) || reflect.DeepEqual(change.Plan, change.Prior) {
		return nil
	}
	server, _ := c.ServerIfUp(ctx) // One that is away has no bounds yet, and the apply asks again.
	_, err := ageToSend(server, age)
	return err
}

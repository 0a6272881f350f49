package middleware

import (
	"context"
	"fmt"
	"os"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// planTimeVariable lets a preview and the update that follows its saved plan go by one moment.
// The engine refuses a step that the plan lacks, and tells a provider nothing of the plan.
const planTimeVariable = "INFLUXDB_PLAN_TIME"

// planTimeCheck refuses a bad value of the variable before any step goes by it.
type planTimeCheck struct{ pulumiServer }

func (l planTimeCheck) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	if _, err := planTime(); err != nil {
		return nil, err
	}
	return l.pulumiServer.Configure(ctx, request)
}

// planTime is zero if the variable is not set. A moment in the future would cut overlaps short.
func planTime() (time.Time, error) {
	text := os.Getenv(planTimeVariable)
	if text == "" {
		return time.Time{}, nil
	}
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil || moment.After(time.Now().Add(time.Minute)) {
		return time.Time{}, fmt.Errorf("%s is %q: give the time of the preview, "+
			"in RFC 3339 form and not in the future, or unset it", planTimeVariable, text)
	}
	return moment, nil
}

package crud

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// CheckRetention is for a Plan or an Update that changes the retention of stores other than the object itself.
func CheckRetention(ctx context.Context, change promise.Retention) error {
	if f := forecastOf(ctx); f != nil {
		f.Shortened = append(f.Shortened, change)
		return nil
	}
	return scopeOf(ctx).judgeRetention(ctx, change)
}

func (o *operation[C, M]) judgeRetention(ctx context.Context, change promise.Retention) error {
	if err := change.Check(o.engine); err != nil {
		return err
	}
	if err := o.refuseExpiring(ctx, change); err != nil {
		return err
	}
	if o.applying {
		o.retimed = append(o.retimed, change)
	}
	change.Announce(ctx)
	return nil
}

// checkRetention asks the server, because Pulumi plans from state that may be stale.
func (o *operation[C, M]) checkRetention(ctx context.Context, prior, plan object.Fields) error {
	if o.Retention == "" || plan[o.Retention].Equal(prior[o.Retention]) {
		return nil
	}
	if o.noteRetention(o.objectOf(prior), plan); !plan[o.Retention].IsKnown() {
		return nil
	}
	live, err := o.read(deciding(ctx), o.connection, prior, Refresh)
	if err != nil {
		return fmt.Errorf("reading its present retention: %w", err)
	}
	change := promise.Retention{Store: o.objectOf(prior), Name: prior.Text("name")}
	var errs [3]error
	change.Stored, errs[0] = o.connection.retentionOf(ctx, o.Facts(), prior)
	change.Live, errs[1] = o.connection.retentionOf(ctx, o.Facts(), live)
	change.Wanted, errs[2] = o.connection.retentionOf(ctx, o.Facts(), plan)
	if err := cmp.Or(errs[:]...); err != nil || change.Wanted == change.Stored {
		return err
	}
	ctx, _ = o.scoped(ctx, promise.Consent{})
	return CheckRetention(ctx, change)
}

func (c *Connection) retentionOf(ctx context.Context, facts Facts, f object.Fields) (time.Duration, error) {
	var seconds big.Float
	switch value := f[facts.Retention]; {
	case value.IsNull():
		return c.inheritedRetention(ctx, facts, f)
	case value.As(&seconds) == nil:
		whole, _ := seconds.Int64()
		return time.Duration(whole) * time.Second, nil
	}
	return duration.ParseRetention(f.Text(facts.Retention))
}

func (c *Connection) inheritedRetention(ctx context.Context, facts Facts, f object.Fields) (time.Duration, error) {
	for _, ref := range facts.Refers {
		if parents := ref.in(f); ref.Within && len(parents) > 0 && c.Kind(ref.Kind).Facts().Retention != "" {
			return c.LiveRetention(ctx, parents[0].Object)
		}
	}
	return duration.Forever, nil
}

package crud

import (
	"context"
	"reflect"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// scope is what a Spec's functions can reach of their operation, through their context.
type scope struct {
	// request is the engine's own context, for a wait within an operation that ignores its end.
	request context.Context
	run     *rules.Run
	update  updateScope
	// refit is set in a create and an update.
	refit func(ctx context.Context, attribute string)
}

type scopeKey struct{}

// scopeOf is nil outside a resource's operation, as in a lookup.
func scopeOf(ctx context.Context) *scope {
	s, _ := ctx.Value(scopeKey{}).(*scope)
	return s
}

// Claimed tells a Plan, Create or Update whether a resource of this run has made one of the claims on an object.
func Claimed(ctx context.Context, kind, id string, claims ...rules.Claim) bool {
	return scopeOf(ctx).run.Claimed(rules.Object{Kind: kind, ID: id}, claims...)
}

// reserved is the run's topic for those who have asked for a role.
type reserved rules.Object

// Reserve lets a Plan ask for a role that only one object can have, such as being a database's default. It returns the
// other holder that asked for it earlier in the run, or nothing.
func Reserve(ctx context.Context, role rules.Object, holder string) (rival string) {
	// What a refresh compares is the last run's program.
	if caller.Of(ctx).Comparing {
		return ""
	}
	first := scopeOf(ctx).run.Note(reserved(role), holder)[0].(string) // Only holders are filed there.
	if first == holder {
		return ""
	}
	return first
}

// Note leaves a value for the calls that follow in this run, for a finding that takes two resources of one family.
func Note[T any](ctx context.Context, value T) { scopeOf(ctx).run.Note(reflect.TypeFor[T](), value) }

// Notes returns the values of one type that calls have left so far.
func Notes[T any](ctx context.Context) (values []T) {
	for _, value := range scopeOf(ctx).run.Notes(reflect.TypeFor[T]()) {
		values = append(values, value.(T)) // Note files each under its type.
	}
	return values
}

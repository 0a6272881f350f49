package crud

import (
	"context"
	"reflect"
)

// Note leaves a value for the calls that follow in this run, for a finding that takes two resources.
func Note[T any](ctx context.Context, value T) { scopeOf(ctx).ledger.Note(reflect.TypeFor[T](), value) }

// Notes returns the values of one type that calls have left so far.
func Notes[T any](ctx context.Context) (values []T) {
	for _, value := range scopeOf(ctx).ledger.Notes(reflect.TypeFor[T]()) {
		values = append(values, value.(T)) // Note files each under its type.
	}
	return values
}

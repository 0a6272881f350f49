package influxv1

import (
	"errors"
	"net/http"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// This file has every message of the server that the provider goes by. Each is the same in the source of 1.6.0 and
// of 1.13.2, in the file that its comment names.

// StatementError is a failure that the server reports inside a 200.
type StatementError struct{ Message string }

func (e *StatementError) Error() string { return "the server answered: " + e.Message }

// Is counts a missing parent as influx.ErrNotFound too, since its children went with it (errors.go and
// services/meta/errors.go).
func (e *StatementError) Is(target error) bool {
	for _, kind := range []string{"database", "retention policy", "user", "subscription"} {
		if strings.HasPrefix(e.Message, kind+" not found") {
			return target == influx.ErrNotFound
		}
	}
	return false
}

// IsOverLimit tells whether a statement met one of the limits that a server can set on a SELECT (package query).
func IsOverLimit(err error) bool {
	failure, failed := errors.AsType[*StatementError](err)
	if !failed {
		return false
	}
	return strings.Contains(failure.Message, "max-select-") || strings.Contains(failure.Message, "query-timeout")
}

// IsPartialWrite tells whether a write or a statement has failed for some of its points (tsdb/shard.go).
func IsPartialWrite(err error) bool {
	const words = "partial write"
	if failure, refused := influx.HasStatus(err, http.StatusBadRequest); refused {
		return strings.Contains(failure.Message, words)
	}
	failure, failed := errors.AsType[*StatementError](err)
	return failed && strings.Contains(failure.Message, words)
}

// isUndefinedFunction recognises a call that the server cannot compile (query/compile.go).
func isUndefinedFunction(err error) bool {
	return err != nil && strings.Contains(err.Error(), "undefined function")
}

// hasNoUsers recognises a new server with authentication on, which refuses all but the creation of an administrator
// (services/meta/query_authorizer.go).
func hasNoUsers(err error) bool {
	failure, refused := influx.HasStatus(err, http.StatusForbidden)
	// The message has the password blanked out, which may be one of these words.
	return refused && strings.Contains(string(failure.Body), "create admin user first")
}

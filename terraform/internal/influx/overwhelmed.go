package influx

import (
	"errors"
	"net/http"
)

// Overwhelmed tells whether a request failed for its time or its reply's size, so that a smaller one may succeed.
func Overwhelmed(err error) bool {
	_, gaveUp := HasStatus(err, http.StatusGatewayTimeout)
	return gaveUp || errors.Is(err, errTimeout) || errors.Is(err, errTooLarge)
}

package influxv2

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// This file has every message of the server's API that the provider goes by. The server's own are the same in the
// source of 2.0.4 and of 2.9.1. The others say which library they come from.

// unexplainedFailure is the line of a run's log before the cause, which the server gives as the error of most runs.
const unexplainedFailure = "Completed(failed)"

// notFound recognises a 404 that InfluxDB itself sent about an object rather than a route. "404 page not found" with
// this code is about an object too: it is the answer for the members of a bucket that is gone.
func notFound(err error) (message string, ok bool) {
	failure, ok := influx.HasStatus(err, http.StatusNotFound)
	if !ok || failure.Code != "not found" || failure.Message == influx.UnknownPath {
		return "", false
	}
	return failure.Message, true
}

// taskGone vets a 404 of a task, which is also the answer to credentials that may not read it.
func taskGone(message string) bool { return strings.HasSuffix(message, "task not found") }

// notAboutTask vets a 404 of a check or rule, which is also the answer when only its task is missing or unreadable.
func notAboutTask(message string) bool { return !strings.Contains(message, "task") }

// notAboutView vets a 404 of a dashboard, which is also the answer when a cell has lost its view.
func notAboutView(message string) bool { return !strings.Contains(message, "view not found") }

// LacksEndpoint recognises a 404 about an endpoint, which is also the answer to a write to one of its rules.
func LacksEndpoint(err error) bool {
	failure, missing := influx.HasStatus(err, http.StatusNotFound)
	return missing && strings.Contains(failure.Message, "endpoint")
}

// isConflict covers the kinds that report a duplicate as a 500 too. Remotes and replications pass SQLite's words on.
func isConflict(err error) bool {
	failure, ok := influx.HasStatus(err,
		http.StatusUnprocessableEntity, http.StatusConflict, http.StatusInternalServerError, http.StatusBadRequest)
	return ok && (failure.Code == "conflict" ||
		strings.Contains(failure.Message, "already exists") ||
		strings.Contains(failure.Message, "UNIQUE constraint"))
}

// sessionEnded tells an unknown session from a missing permission, which is a 401 too.
func sessionEnded(err error) bool {
	failure, ok := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
	return ok && (failure.Message == "unauthorized access" || strings.Contains(failure.Message, "session"))
}

// MayNotWriteStacks recognises the refusal to create, rename or delete a stack. That takes the permission to write the
// organization, which an All Access token lacks. Applying a template takes none beyond those for its objects.
func MayNotWriteStacks(err error) bool {
	failure, refused := influx.HasStatus(err, http.StatusUnauthorized)
	return refused && strings.Contains(failure.Message, "not authorized to create stack")
}

// OutOfMemory recognises a query that met the server's limit on memory. The words are Flux's.
func OutOfMemory(err error) bool {
	return err != nil && strings.Contains(err.Error(), "memory allocation limit")
}

var (
	// placeInScript is how Flux says where an error lies.
	placeInScript = regexp.MustCompile(`(?:(?:runtime |type )?error )?@?\d+:\d+-\d+:\d+: `)
	// notOfScript finds the failures of the server or the request that are reported like a script's own.
	notOfScript = regexp.MustCompile(
		`memory allocation limit|queue length exceeded|context (?:canceled|deadline)|failed to decode request`,
	)
	unknownBucket = regexp.MustCompile(`could not find bucket (".*")`)
)

// FaultOfScript recognises a query that failed by what it says or what it read. It leaves out the places in the script.
func FaultOfScript(err error) (fault string, found bool) {
	late, _ := errors.AsType[lateFailure](err)
	fault = string(late)
	failure, failed := influx.HasStatus(err, http.StatusBadRequest, http.StatusInternalServerError)
	if failed && (failure.Code == "invalid" || placeInScript.MatchString(failure.Message)) {
		fault = failure.Message
	}
	if fault == "" || notOfScript.MatchString(fault) || unknownBucket.MatchString(fault) {
		return "", false
	}
	return strings.Join(strings.Fields(placeInScript.ReplaceAllString(fault, "")), " "), true
}

// UnknownBucket is the name of the bucket that a query did not find, or may not read. It is empty for other errors.
func UnknownBucket(err error) string {
	match := unknownBucket.FindStringSubmatch(err.Error())
	if match == nil {
		return ""
	}
	name, _ := strconv.Unquote(match[1]) // The server quotes as Go does.
	return name
}

// WrongType is a field of a request whose value the server could not decode.
type WrongType struct {
	// Field is its path. Given is the JSON type that it has, and Wanted the Go type that it must fit.
	Field, Given, Wanted string
}

var decodingFailure = regexp.MustCompile(
	`cannot unmarshal (\w+).* into Go (?:struct field \w*\.(\S+)|value) of type (\S+)`,
)

// WrongTypeIn recognises that refusal, whose words are those of Go's encoding/json.
func WrongTypeIn(err error) (WrongType, bool) {
	match := decodingFailure.FindStringSubmatch(err.Error())
	if match == nil || match[2] == "" {
		return WrongType{}, false
	}
	return WrongType{Given: match[1], Field: match[2], Wanted: match[3]}, true
}

// writesNoScript recognises the answer about the script of a rule whose endpoint is gone.
func writesNoScript(err error) bool {
	failure, failed := influx.HasStatus(err, http.StatusInternalServerError, http.StatusNotFound)
	return failed && strings.Contains(failure.Message, "notification endpoint not found")
}

// mixesUpColumns recognises how Flux fails on a tag that has the name of one of its own columns (storage/flux).
func mixesUpColumns(err error) bool {
	return err != nil && strings.Contains(err.Error(), "interface conversion: array.Array is *array.String")
}

package influxv3

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// This file has every message of the server that the provider goes by. Each was checked against the source of Core
// 3.3.0, 3.6.0 and 3.10.1, unless its comment names another origin.

const (
	// fileLimit was reworded in 3.8.
	fileLimit = `exceed(ing the)? file limit`
	// TooMuchPattern matches the refusal of a query that may succeed over a shorter time, for plugins that ask themselves.
	TooMuchPattern = fileLimit + "|" + influx.OutOfMemory
	// DeletedNamePattern matches the end of a deleted table's name. From 3.10 an ID follows if the name is taken.
	DeletedNamePattern = `-\d{8}T\d{6}(-\d+)?$`
)

var (
	// absence says that an object or its parent is missing. An unknown route is a 404 too, with a bare "not found".
	absence = regexp.MustCompile(`^(the requested resource was not found|Database not found |Table .* not in DB schema|` +
		`query error: database not found: [^_])`)
	// unknownTable and unknownColumn come with status 500, and 400 from 3.10.
	unknownTable  = regexp.MustCompile(`table '.*' not found`)
	unknownColumn = regexp.MustCompile(`No field named`)
	// missingPlugin is the system's own error before 3.6. Until 3.8 a path may also fail to be resolved.
	missingPlugin = regexp.MustCompile(`Plugin not found|\(os error 2\)|canonicalize plugin path`)
	// unwritable is the system's own error for a plugin folder that is mounted for reading.
	unwritable = regexp.MustCompile(`Permission denied|Read-only file system|Access is denied`)
	// crashedEngine comes with status 500 for each change, which the server records all the same.
	crashedEngine = regexp.MustCompile(`channel closed`)
	// typeConflict is the refusal of a line that gives a column another type.
	typeConflict  = regexp.MustCompile(`invalid column type for column`)
	overFileLimit = regexp.MustCompile(fileLimit)
	tooMuch       = regexp.MustCompile(TooMuchPattern)
)

// runStarted and runFinished begin the lines that the server logs around a run of any trigger.
const runStarted, runFinished = "starting execution ", "finished execution in "

// runWords begin the lines that differ by the Kind of an EntryPoint.
var runWords = map[string]struct {
	start    string
	failures []string
}{
	"wal": {
		runStarted + "of wal plugin",
		[]string{"error executing wal plugin", "error executing against batch", "error running wal plugin"},
	},
	"schedule": {
		runStarted + "with scheduled time",
		[]string{"error executing schedule", "error running schedule", "error running async scheduled plugin"},
	},
	"request": {runStarted + "of request plugin", []string{"error running request plugin"}},
}

// refusals are the messages whose remedy the server does not name. The first that matches counts.
var refusals = []struct {
	message *regexp.Regexp
	reason  influx.Reason
	remedy  string
}{
	{
		regexp.MustCompile(`plugin installation is disabled`), influx.SwitchedOff,
		NoUploadsRemedy,
	},
	{
		regexp.MustCompile(`No plugin directory configured|Node not configured with plugin directory`), influx.SwitchedOff,
		NoEngineRemedy,
	},
	{
		regexp.MustCompile(`Package installation has been disabled|environment management is disabled`), influx.SwitchedOff,
		NoPackagesRemedy,
	},
	{
		regexp.MustCompile(`server is configured to reject \w+ plugin triggers`), influx.SwitchedOff,
		"add this type of trigger to the server's --restrict-plugin-triggers-to",
	},
	{
		// This is from the manual of Enterprise.
		regexp.MustCompile(`invalid node name`), influx.UnknownName,
		"give each node as its --node-id, which `influxdb3 show nodes` lists",
	},
	{
		regexp.MustCompile(`would exceed limit of \d+ databases`), influx.OverLimit,
		"it has no room for another. Use Enterprise, where --num-database-limit raises the limit, or first delete a " +
			"database that you no longer need, in a run of its own",
	},
	{
		regexp.MustCompile(`would exceed number of tables limit`), influx.OverLimit,
		"the limit is for all databases together: use Enterprise, where --num-table-limit raises it, or delete " +
			"tables that you no longer need",
	},
	{
		regexp.MustCompile(`would exceed number of tag columns per table limit`), influx.OverLimit,
		"make some of the tags fields, or split the table",
	},
	{
		regexp.MustCompile(`would exceed number of columns per table limit`), influx.OverLimit,
		"split the table, or use Enterprise, where --num-total-columns-per-table-limit raises the limit",
	},
	{
		regexp.MustCompile(`max request size \(\d+ bytes\) exceeded`), influx.OverLimit,
		"restart the server with a higher --max-http-request-size",
	},
	{overFileLimit, influx.OverLimit, "restart the server with a higher --query-file-limit"},
	{
		regexp.MustCompile(influx.OutOfMemory), influx.OverLimit,
		"the query needs more memory than the server allows: restart it with a higher --exec-mem-pool-bytes, " +
			"which is --exec-mem-pool-size from 3.11",
	},
}

// These remedies also serve a preview that has read the server's flags.
const (
	NoEngineRemedy = "the server's processing engine is off: " +
		"restart it with --plugin-dir and a folder that it can write to"
	NoUploadsRemedy = "the server runs with --plugin-dir-only, and so takes no uploads and no gh: plugins: " +
		"restart it without that flag, or put your plugins into its folder yourself"
	NoPackagesRemedy = "install the packages by hand and import them, " +
		"or restart the server without --disable-package-management and --package-manager disabled"
)

// recognize turns a failure that the server has explained into influx.ErrNotFound or an *influx.Refusal.
func recognize(err error) error {
	failure, answered := errors.AsType[*influx.StatusError](err)
	switch {
	case !answered:
		return err
	case failure.Status == http.StatusNotFound && absence.MatchString(failure.Message):
		return fmt.Errorf("%w (%s)", influx.ErrNotFound, failure.Message)
	case stalled(err):
		failure.Advice = "the server has recorded the change, but a part of it has crashed. If a trigger has an interval " +
			"under 1ms, delete that first, or the server cannot start again. Then restart the server"
		return err
	}
	reason, remedy := refusalIn(failure.Message)
	if remedy == "" {
		return err
	}
	failure.Advice = remedy
	return &influx.Refusal{Reason: reason, Cause: err}
}

// refusalIn has no remedy for a message that is not among the refusals.
func refusalIn(message string) (reason influx.Reason, remedy string) {
	for _, refusal := range refusals {
		if refusal.message.MatchString(message) {
			return refusal.reason, refusal.remedy
		}
	}
	return 0, ""
}

// WithRemedy completes a message that the server gave to a plugin, or for one line of a write.
func WithRemedy(message string) string {
	if _, remedy := refusalIn(message); remedy != "" {
		return message + "; " + remedy
	}
	return message
}

func says(err error, message *regexp.Regexp) bool {
	failure, answered := errors.AsType[*influx.StatusError](err)
	return answered && message.MatchString(failure.Message)
}

// IsMissingPlugin tells that a file is not in the server's plugin folder.
func IsMissingPlugin(err error) bool { return says(err, missingPlugin) }

// CannotWrite tells that the server may not write to its plugin folder.
func CannotWrite(err error) bool { return says(err, unwritable) }

func stalled(err error) bool {
	_, failed := influx.HasStatus(err, http.StatusInternalServerError)
	return failed && says(err, crashedEngine)
}

func exceedsFileLimit(err error) bool { return says(err, overFileLimit) }

func namesUnknown(err error) bool { return says(err, unknownTable) || says(err, unknownColumn) }

func isTooMuch(err error) bool { return says(err, tooMuch) }

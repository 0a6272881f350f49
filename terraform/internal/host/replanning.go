package host

import (
	"regexp"
	"slices"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Terraform plans each update twice, in two processes of the provider: for the plan, and just before it applies it.
// The two requests are alike.

var noRefresh = regexp.MustCompile(`-refresh=["']?(?i:false|f|0)\b`)

var skipsRefresh = sync.OnceValue(func() bool { return slices.ContainsFunc(commandLine(), noRefresh.MatchString) })

// IsReplanning tells the second plan of an object from the first. Only the process of the first is asked to refresh.
// Where neither is, the first has called ExpectReplanning.
func IsReplanning(target rules.Object, hasRefreshed bool) bool {
	switch {
	case hasRefreshed || terraform() == nil:
		return false
	case skipsRefresh():
		return terraform().RemoveNote(markerOf(target)) == nil
	}
	return true
}

// ExpectReplanning leaves an empty note for IsReplanning, if the same command goes on to apply without a refresh.
func ExpectReplanning(target rules.Object) {
	if terraform() == nil || !skipsRefresh() || !slices.Contains(terraform().Args, "apply") {
		return
	}
	// Without the note, Terraform stops before the object changes, and its next plan shows the replacement.
	marker, err := terraform().CreateNote(markerOf(target))
	if err == nil {
		_ = marker.Close()
	}
}

func markerOf(target rules.Object) string {
	return "replan-" + rules.Digest(target.Kind+" "+target.ID)
}

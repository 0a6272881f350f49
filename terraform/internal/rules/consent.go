package rules

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// ForceDestroy is the attribute with which a program lets a resource lose points.
const ForceDestroy = "force_destroy"

// Consent holds all that the user has said about losing a resource's points. The zero value allows nothing.
type Consent struct {
	// Stored tells that state has `force_destroy`, and Withdrawn that the program no longer does.
	Stored, Withdrawn bool
	// Unseen tells that the plan does not show one of the two.
	Unseen bool
	// Named is the value of settings.ForceDestroyVariable: a list of IDs.
	Named string
}

// Forced counts `force_destroy` only if it has been applied, and is still wanted.
func (c Consent) Forced() bool { return c.Stored && !c.Withdrawn }

// MayLose is the one decision on consent: whether the step may lose a store's points. Consent for the step's own
// object covers all of its stores.
func (s *Step) MayLose(store Object) (bool, error) {
	switch {
	case s.Consent.names(s.Prior.ID) || s.Consent.names(store.ID):
		return true, nil
	case s.Consent.Unseen:
		return false, NotShown(ForceDestroy)
	}
	return s.Consent.Forced(), nil
}

// howToKeepOrDelete is the remedy for a want of consent, one way to a line. Those that lose nothing come first.
// atStake is what would be lost, such as "the points".
func (s *Step) howToKeepOrDelete(atStake string) string {
	remedies := dialect.RemediesOf(s.Engine)
	keep, repeat := "undo the change that drops them.", "make this change"
	switch s.Action {
	case Delete:
		repeat = "delete it"
		keep = "leave the resource in the program, or put it back.\n" +
			"To rename the resource, " + remedies.Rename + ".\n" +
			"To stop managing it, " + remedies.Retain + "."
	case Replace:
		keep = "undo the change that replaces the resource, and declare a second resource beside it."
	}
	return fmt.Sprintf("To keep %[1]s, %[2]s\n"+
		"To delete %[1]s, set `force_destroy` to true on the resource in one run, and %[3]s in the next.\n"+
		"Or run once with %[4]s=%[5]s in the environment",
		atStake, keep, repeat, settings.ForceDestroyVariable, dialect.ShellWord(consentEntry(s.Prior.ID)))
}

func (c Consent) names(id string) bool {
	for entry := range strings.SplitSeq(c.Named, ",") {
		if id != "" && strings.TrimSpace(entry) == consentEntry(id) {
			return true
		}
	}
	return false
}

// consentEntry escapes what would make a name stand for other names in a list.
func consentEntry(id string) string {
	if id != strings.TrimSpace(id) {
		return url.PathEscape(id)
	}
	return strings.ReplaceAll(id, ",", "%2C")
}

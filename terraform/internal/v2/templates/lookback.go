package templates

import (
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// missedBy finds a check of the template whose previous status can lie before the span that a rule reads. The server
// writes a template's interval as in 1h30m0s, and reads one more of the first unit, or twice as long if that is
// seconds.
func missedBy(rule entry, entries []entry) []finding {
	comparesLevels := slices.ContainsFunc(listAt(rule.value, "spec", "statusRules"), func(s any) bool {
		return !blank(at(s, "previousLevel"))
	})
	overlap := activeInterval(rule)
	if !comparesLevels || overlap == 0 {
		return nil
	}
	if overlap >= time.Hour {
		overlap = time.Hour
	} else if overlap >= time.Minute {
		overlap = time.Minute
	}
	for _, check := range entries {
		if check.object(nil).Family() == influxv2.CheckKind && activeInterval(check) > overlap && mayMatch(rule, check) {
			return ignored(
				"spec.every",
				fmt.Sprintf("lets the rule miss a change of level in %s, because it looks back only %s beyond its interval: "+
					"run the check at least that often, or make the rule an `influxdb_notification_rule` whose `every` is the "+
					"check's, in seconds", check, duration.Format(overlap)),
			)
		}
	}
	return nil
}

// activeInterval is zero for what does not run.
func activeInterval(e entry) time.Duration {
	every, err := duration.Parse(word(at(e.value, "spec", "every")))
	if err != nil || word(at(e.value, "spec", "status")) == "inactive" {
		return 0
	}
	return every
}

// mayMatch is false if the check sets a tag to another value than the rule asks for.
func mayMatch(rule, check entry) bool {
	return !slices.ContainsFunc(listAt(rule.value, "spec", "tagRules"), func(wanted any) bool {
		return slices.ContainsFunc(listAt(check.value, "spec", "tags"), func(tag any) bool {
			return resolve(at(tag, "key"), nil) == resolve(at(wanted, "key"), nil) &&
				resolve(at(tag, "value"), nil) != resolve(at(wanted, "value"), nil)
		})
	})
}

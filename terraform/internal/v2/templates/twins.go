package templates

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// warnOfTwins names the new objects that the server would put beside one of the same name. Refusing them would be
// wrong, since such names need not be unique.
func (r *rehearsal) warnOfTwins(ctx context.Context, c *influxv2.Client) {
	if r.stack.OrgID == anyOrgID {
		return
	}
	listed := map[string]map[string][]string{}
	var twins []string
	for _, change := range r.Changes {
		if change.Removes() || change.Old != nil {
			continue
		}
		if _, asked := listed[change.Kind]; !asked {
			listed[change.Kind], _ = c.IDsByName(ctx, r.stack.OrgID, change.Kind) // A warning is no reason to fail.
		}
		ids := slices.DeleteFunc(slices.Clone(listed[change.Kind][change.New.Name]), func(id string) bool {
			return r.stack.Holds(influxv2.StackObject{Kind: change.Kind, ID: id})
		})
		if len(ids) > 0 {
			twins = append(
				twins,
				fmt.Sprintf("%s %q already exists, with the ID %s", change.Key(), change.New.Name, strings.Join(ids, " and ")),
			)
		}
	}
	if len(twins) > 0 {
		report.Warn(ctx, "objects-duplicated", "Objects that exist already",
			"The template adds a second object with each of these names, and two active tasks or rules would both "+
				"run. If you do not want two, leave the object out of `template`, or delete the old one.\n"+
				"%s", strings.Join(twins, "\n"))
	}
}

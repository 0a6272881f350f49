package collections

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// ordered turns the sets of a plan into lists. An unchanged one takes the prior state's order, since another order
// would pass for a change with the bridge. Any other is sorted, as Terraform does it.
func (s shape) ordered(plan, prior tftypes.Value) tftypes.Value {
	if plan.IsNull() {
		return object.Project(plan, s.withLists)
	}
	planned, stored := object.Of(plan), object.Of(prior)
	for name := range s.sets {
		switch {
		case object.Equal(planned[name], stored[name]):
			planned[name] = stored[name]
		case planned.Given(name):
			planned[name] = tftypes.NewValue(planned[name].Type(), object.Members(planned[name]))
		}
	}
	return planned.As(s.withLists)
}

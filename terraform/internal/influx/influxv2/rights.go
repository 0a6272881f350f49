package influxv2

import (
	"slices"
	"strings"
)

// Rights words each permission once, such as "write bucket ID" or "read all tasks".
func (permissions Permissions) Rights() (rights []string) {
	for _, p := range permissions {
		switch r := p.Resource; {
		case r.ID != "":
			rights = append(rights, p.Action+" "+strings.TrimSuffix(r.Type, "s")+" "+r.ID)
		case r.OrgID != "":
			rights = append(rights, p.Action+" all "+r.Type)
		default:
			rights = append(rights, p.Action+" all "+r.Type+" of every organization")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rights)))
}

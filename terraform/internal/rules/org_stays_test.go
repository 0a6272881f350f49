package rules

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// withOlderOrg has the organization "a", and finds an ID under the provider's `org`.
func withOlderOrg(named string) fakeServer {
	return fakeServer{orgID: named, objects: map[Object]Found{{Kind: orgKind, ID: "a"}: {}}}
}

func TestOrgStays(t *testing.T) {
	step, variable := replaces(raw, raw), settings.Org{Origin: "INFLUXDB_ORG"}
	ruleCases{
		"an attribute that the program gives": {step: step},
		"the same organization":               {step: step.in(DefaultOrg{Stored: "a", Planned: "a"})},
		"no stored organization":              {step: step.in(DefaultOrg{Planned: "b"})},
		"an ID in the configuration": {
			step: step.in(DefaultOrg{Stored: "a", Planned: "b", ByID: true}),
			want: "warn organization-moves",
		},
		"a name": {
			step:   step.in(DefaultOrg{Stored: "a", Planned: "b"}),
			server: withOlderOrg("b"),
			want:   "refuse organization-moves",
			says:   "has only taken over that name",
		},
		"the name of an organization that was made anew": {
			step: step.in(DefaultOrg{Stored: "a", Planned: "b"}),
			want: "refuse organization-deleted",
			says: "set to b",
		},
		"an ID in a variable": {
			step: step.in(DefaultOrg{Stored: "a", Planned: "b", ByID: true, Setting: variable}),
			want: "refuse organization-moves",
			says: "INFLUXDB_ORG",
		},
		"an imported object": {
			step: step.in(DefaultOrg{Stored: "a", Planned: "b", ByID: true, Imported: true}),
			want: "refuse organization-moves",
			says: "although it was imported",
		},
	}.run(t, orgStays)
}

package v2kind

import (
	"cmp"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// RunsFlux is the Uses of a kind whose objects hold scripts that run in an organization.
func RunsFlux[M any](scripts func(m M) (orgID string, scripts []string)) crud.Uses[M] {
	return crud.Uses[M]{
		Kinds: []string{"bucket", "organization", "secret", "variable"},
		Find: func(m M) (uses []rules.Use) {
			orgID, texts := scripts(m)
			for _, text := range texts {
				uses = append(uses, usesOf(flux.OutlineOf(text), orgID)...)
			}
			return uses
		},
	}
}

func usesOf(script flux.Outline, orgID string) (uses []rules.Use) {
	for _, call := range script.Calls {
		if _, remote := call["host"]; remote {
			continue
		}
		org := cmp.Or(call.Text("org"), call.Text("orgID"), orgID)
		uses = append(uses,
			rules.Use{Kind: "bucket", ID: call.Text("bucketID"), Name: call.Text("bucket"), In: org},
			rules.Use{Kind: "organization", ID: call.Text("orgID"), Name: call.Text("org")},
		)
		if len(call) == 1 {
			uses = append(uses, rules.Use{Kind: "secret", Name: call.Text("key"), In: orgID})
		}
		// A bucket that the script computes, or takes as a parameter, may be any that it spells out.
		if name, named := call["bucket"]; named && name == nil {
			for _, text := range script.Texts {
				uses = append(uses, rules.Use{Kind: "bucket", Name: text, In: org})
			}
		}
	}
	for _, member := range script.Members {
		if name, isVariable := strings.CutPrefix(member, "v."); isVariable {
			uses = append(uses, rules.Use{Kind: "variable", Name: name, In: orgID})
		}
	}
	return uses
}

package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
)

// advice says what can stand in for a kind that InfluxDB 3 lacks.
var advice = map[string]string{
	"task":            "InfluxDB 3 has no Flux: write it as a plugin with a trigger.",
	"dashboard":       "Build it again in Grafana, or in InfluxDB 3 Explorer.",
	"check":           "Alert from a plugin, or from Grafana.",
	"scraper":         "Telegraf's Prometheus input can take its place.",
	"telegraf_config": "Give the agent its configuration as a file.",
	"user":            "InfluxDB 3 has only tokens.",
	"organization":    "InfluxDB 3 has none, and ignores the one that a write names.",
}

func readInfluxDB2(resources []*blueprint.Resource, g *guide) *setup {
	s, byID, orgIDs := &setup{}, map[string][]*store{}, map[*store]string{}
	// What the server or a downsampling makes needs no mention. Objects that a stack owns serve clients like any others.
	resources = slices.DeleteFunc(slices.Clone(resources), func(r *blueprint.Resource) bool {
		return r.Skip == downsampling.PartOfOne || r.Kind == "dbrp" && r.Skip != "" ||
			r.Kind == "bucket" && r.Inputs.Text("type") == "system"
	})
	for _, r := range resources {
		if r.Kind == "bucket" {
			b := &store{id: r.ID, name: r.Name, org: r.Parent, retention: r.Inputs.Text("retention")}
			s.stores, byID[r.ID], orgIDs[b] = append(s.stores, b), []*store{b}, r.Inputs.Text("org_id")
		}
	}
	for _, r := range resources {
		switch r.Kind {
		case "bucket":
		case "dbrp":
			for _, b := range byID[r.Inputs.Text("bucket_id")] {
				b.mappings = append(
					b.mappings,
					mapping{
						r.Inputs.Text("database"),
						cmp.Or(r.Inputs.Text("retention_policy"), "autogen"),
						r.Inputs["default"] == true,
					},
				)
			}
		case "authorization", "legacy_authorization":
			s.addToken(r, byID, orgIDs, g)
		case "downsampling":
			s.addRollup(
				rollupJob{id: r.ID, name: r.Name, rule: ruleOf(r)},
				byID[r.Inputs.Text("source_bucket_id")],
				byID[r.Inputs.Text("target_bucket_id")],
				g,
			)
		default:
			g.leave("%s. %s", describe(r, strings.ReplaceAll(r.Kind, "_", " ")), advice[r.Kind])
		}
	}
	return s
}

func describe(r *blueprint.Resource, noun string) string {
	if r.Parent == "" || r.Kind == "organization" {
		return "the " + noun + " " + code(r.Name)
	}
	return "the " + noun + " " + code(r.Name) + " of " + code(r.Parent)
}

func (s *setup) addToken(r *blueprint.Resource, byID map[string][]*store, orgIDs map[*store]string, g *guide) {
	l := &login{id: r.Kind + r.ID, name: r.Name, what: describe(r, "token")}
	if r.Kind == "legacy_authorization" {
		l.what = describe(r, "1.x login")
	}
	switch {
	case r.Inputs.Text("status") == "inactive":
		g.leave("%s, which is inactive.", l.what)
		return
	case r.Kind == "legacy_authorization" && r.Skip != "":
		g.leave("%s, which %s.", l.what, r.Skip)
		return
	}
	granted := map[string]*[]*store{"read": &l.reads, "write": &l.writes}
	for action, stores := range granted {
		for _, id := range r.Inputs.Texts(action + "_bucket_ids") {
			*stores = append(*stores, byID[id]...)
		}
	}
	permissions, _ := r.Inputs["permissions"].(blueprint.List)
	for _, entry := range permissions {
		permission, _ := entry.(blueprint.Fields)
		on, _ := permission["resource"].(blueprint.Fields)
		if on.Text("type") != "buckets" {
			l.beyond = true
			continue
		}
		stores := granted[permission.Text("action")]
		if on.Text("id") != "" {
			*stores = append(*stores, byID[on.Text("id")]...)
			continue
		}
		l.beyond = true
		*stores = append(*stores, s.storesWhere(func(b *store) bool {
			return on.Text("org_id") == "" || on.Text("org_id") == orgIDs[b]
		})...)
	}
	s.logins = append(s.logins, l)
}

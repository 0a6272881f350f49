package migrate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

// advice says what can stand in for a kind that InfluxDB 3 lacks.
var advice = map[string]string{
	"dashboard":       "Build it again in Grafana, or in InfluxDB 3 Explorer.",
	"scraper":         "Telegraf's Prometheus input can take its place. Stop it when the clients move.",
	"telegraf_config": "Give the agent its configuration as a file.",
	"user":            "InfluxDB 3 has only tokens.",
	"organization":    "InfluxDB 3 has none, and ignores the one that a write names.",
}

func (s *setup) readInfluxDB2() {
	// What the server, an endpoint or a downsampling makes needs no mention.
	// What a stack owns serves clients like the rest.
	resources := slices.DeleteFunc(slices.Clone(s.old.Resources), func(r *blueprint.Resource) bool {
		return r.Skip == downsampling.PartOfOne || (r.Kind == "dbrp" || r.Kind == "secret") && r.Skip != "" ||
			r.Kind == "bucket" && r.Inputs.Text("type") == "system"
	})
	ofKind := func(kind string) []*blueprint.Resource {
		return where(resources, func(r *blueprint.Resource) bool { return r.Kind == kind })
	}
	for _, r := range ofKind("bucket") {
		s.addStore(r, &store{name: r.Name, org: r.Parent, orgID: r.Inputs.Text("org_id")})
	}
	s.addTokens(ofKind("authorization"))
	s.listAlerts(ofKind("check"), ofKind("notification_rule"), ofKind("notification_endpoint"))
	for _, r := range resources {
		switch r.Kind {
		case "bucket", "authorization", "check", "notification_rule", "notification_endpoint":
		case "dbrp":
			s.addMapping(r)
		case "legacy_authorization":
			s.addLegacyLogin(r)
		case "downsampling":
			source := s.bucket(r.Inputs.Text("source_bucket_id"))
			s.addDownsampling(r, source, s.bucket(r.Inputs.Text("target_bucket_id")))
		case "task":
			if err := s.addTask(r); err != nil {
				s.hasOtherJobs = s.hasOtherJobs || !isInactive(r)
				s.leave("%s, which %s. InfluxDB 3 has no Flux: write it as a plugin with a trigger.",
					describe(r, "task"), err)
			}
		default:
			s.leave("%s. %s", describe(r, strings.ReplaceAll(r.Kind, "_", " ")), advice[r.Kind])
		}
	}
}

// bucket is nil if there is none.
func (s *setup) bucket(id string) *store {
	return s.storeWhere(func(candidate *store) bool { return candidate.id == id })
}

func describe(r *blueprint.Resource, noun string) string {
	if r.Parent == "" || r.Kind == "organization" {
		return "the " + noun + " " + code(r.Name)
	}
	return "the " + noun + " " + code(r.Name) + " of " + code(r.Parent)
}

func isInactive(r *blueprint.Resource) bool { return r.Inputs.Text("status") == "inactive" }

// objectsOf is empty for anything but a list of objects.
func objectsOf(value blueprint.Value) (objects []blueprint.Fields) {
	list, _ := value.(blueprint.List)
	if blocks, areBlocks := value.(blueprint.Blocks); areBlocks {
		list = blueprint.List(blocks)
	}
	for _, element := range list {
		object, _ := element.(blueprint.Fields)
		objects = append(objects, object)
	}
	return objects
}

func (s *setup) addMapping(r *blueprint.Resource) {
	if b := s.bucket(r.Inputs.Text("bucket_id")); b != nil {
		b.mappings = append(b.mappings, mapping{
			database:  r.Inputs.Text("database"),
			policy:    cmp.Or(r.Inputs.Text("retention_policy"), "autogen"),
			isDefault: r.Inputs["default"] == true,
		})
	}
}

// addTask's error continues a sentence about the task.
func (s *setup) addTask(r *blueprint.Resource) error {
	if isInactive(r) {
		return errors.New("is inactive")
	}
	pipelines, err := flux.PlainRollups(r.Inputs.Text("flux"), downsampling.Aggregates)
	if err != nil {
		return err
	}
	var parts []rollup
	for _, p := range pipelines {
		rule, err := ruleOfPipeline(p)
		if err != nil {
			return err
		}
		parts = append(parts, rollup{
			Rule:   rule,
			id:     r.ID,
			name:   r.Name,
			what:   describe(r, "task"),
			source: s.bucketOfTask(r, p.Source),
			target: s.bucketOfTask(r, p.Target),
			final:  max(p.Reach, p.Period) + p.Offset,
		})
	}
	if err := s.addJob(parts...); err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(part rollup) bool { return part.Uses("count") }) {
		s.change("%s now writes nothing for an empty window, where Flux may have written a count of 0.", parts[0].what)
	}
	return nil
}

func (s *setup) bucketOfTask(task *blueprint.Resource, b flux.Bucket) *store {
	org := cmp.Or(b.Org, task.Inputs.Text("org_id"))
	return s.storeWhere(func(candidate *store) bool {
		return candidate.id == b.ID || candidate.name == b.Name && (candidate.org == org || candidate.orgID == org)
	})
}

func ruleOfPipeline(p flux.PlainRollup) (downsampling.Rule, error) {
	rule := downsampling.Rule{
		Every:        p.Every,
		Lateness:     latenessOf(max(p.Reach-p.Period, 0) + p.Offset),
		Measurements: p.Measurements,
		StampAtEnd:   p.StampAtEnd,
	}
	for _, name := range p.Fields {
		target := cmp.Or(p.Name, p.Prefix+name)
		rule.Fields = append(rule.Fields, downsampling.Field{Source: name, Aggregate: p.Function, Target: target})
	}
	if len(p.Fields) > 0 {
		return rule, nil
	}
	if p.Prefix != "" && p.Prefix != p.Function+"_" {
		return rule, errors.New("puts a prefix of its own before the names of all fields")
	}
	rule.Aggregates, rule.KeepFieldNames = []string{p.Function}, p.Prefix == ""
	return rule, nil
}

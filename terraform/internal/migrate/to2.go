package migrate

import (
	"maps"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

const defaultOrganization = "migrated"

func asInfluxDB2(s *setup, g *guide) []*blueprint.Resource {
	org := &blueprint.Resource{
		Target: blueprint.Target{Kind: "organization"},
		Name:   defaultOrganization,
		Inputs: blueprint.Fields{
			"name": blueprint.Setting{
				Name:        "organization_name",
				Default:     defaultOrganization,
				Description: "The name of the organization that is made for everything.",
			},
		},
	}
	resources := []*blueprint.Resource{org}
	add := func(kind, id, name string, inputs blueprint.Fields) {
		inputs["org_id"] = blueprint.IDOf(org.Kind, org.ID)
		resources = append(
			resources,
			&blueprint.Resource{Target: blueprint.Target{Kind: kind, ID: id}, Name: name, Inputs: inputs},
		)
	}
	bucketNames := namer{}
	for _, policy := range s.stores {
		// A bucket's name may not start with an underscore or hold a quote. Clients go by the mapping, which may.
		name := bucketNames.free(strings.TrimLeft(strings.ReplaceAll(policy.name+"/"+policy.policy, `"`, "'"), "_"))
		bucket := blueprint.Fields{"name": name, "retention": policy.retention}
		if policy.shardDuration != "" {
			bucket["shard_duration"] = policy.shardDuration
		}
		add("bucket", policy.id, name, bucket)
		dbrp := blueprint.Fields{
			"bucket_id":        blueprint.IDOf("bucket", policy.id),
			"database":         policy.name,
			"retention_policy": policy.policy,
		}
		if policy.isDefault {
			dbrp["default"] = true
		} else if len(s.policy(policy.name, "")) == 0 {
			g.change(
				"%s has no default retention policy. On the new server one of its mappings is the default.",
				code(policy.name),
			)
		}
		add("dbrp", policy.id, name, dbrp)
		g.exportPoints(policy, "influx write --org "+defaultOrganization+" --bucket "+dialect.ShellWord(name))
	}
	for _, l := range s.logins {
		inputs := blueprint.Fields{"username": l.name, "password": blueprint.Setting{Secret: true, Required: true}}
		for name, stores := range map[string][]*store{"read_bucket_ids": l.reads, "write_bucket_ids": l.writes} {
			if len(stores) > 0 {
				inputs[name] = blueprint.IDsOf("bucket", idsOf(stores))
			}
		}
		add("legacy_authorization", l.id, l.name, inputs)
		if l.admin {
			g.change(
				"%s was an admin. Its login reads and writes the carried buckets, but no later ones, and manages nothing.",
				l.what,
			)
		}
	}
	for _, d := range s.rollups {
		inputs := blueprint.Fields{
			"name":             d.name,
			"source_bucket_id": blueprint.IDOf("bucket", d.source.id),
			"target_bucket_id": blueprint.IDOf("bucket", d.target.id),
		}
		maps.Copy(inputs, d.rule)
		add("downsampling", d.id, d.name, inputs)
	}
	g.tellClients(
		"Every client needs the new URL, and the password that its login's setting gives. User, " +
			"database and policy names stay.",
	)
	g.tellClients(
		"InfluxDB 2 runs only InfluxQL that reads or deletes points. A client that sends `CREATE DATABASE` must stop; " +
			"in Telegraf, set `skip_database_creation = true`.",
	)
	g.tellClients(
		"The Graphite, collectd, OpenTSDB, UDP and Prometheus inputs of InfluxDB 1 are gone. Put Telegraf in their place.",
	)
	return resources
}

func idsOf(stores []*store) (ids []string) {
	for _, s := range stores {
		ids = append(ids, s.id)
	}
	return ids
}

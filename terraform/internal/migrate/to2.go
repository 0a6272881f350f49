package migrate

import (
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

const defaultOrganization = "migrated"

func (s *setup) asInfluxDB2() []*blueprint.Resource {
	org := &blueprint.Resource{
		Target: blueprint.Target{Kind: "organization"},
		Name:   defaultOrganization,
		Inputs: blueprint.Fields{
			"name": blueprint.Setting{
				Name:    "organization_name",
				Default: defaultOrganization,
				Description: "The name of the organization to create for everything. If you change it, change " +
					"points.map too.",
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
	bucketNames, rollupNames := namer{}, namer{}
	for _, policy := range s.stores {
		// A bucket's name may not start with an underscore or hold a quote. Clients go by the mapping, which may.
		name := bucketNames.free(strings.TrimLeft(strings.ReplaceAll(policy.name+"/"+policy.policy, `"`, "'"), "_"))
		bucket := blueprint.Fields{"name": name, "retention": duration.FormatRetention(policy.retention)}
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
		} else if s.policy(policy.name, "") == nil {
			s.change(
				"%s has no default retention policy. On the new server one of its mappings is the default.",
				code(policy.name),
			)
		}
		add("dbrp", policy.id, name, dbrp)
		policy.successor = crud.JoinID(defaultOrganization, name)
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
			s.change(
				"%s was an admin. Its login reads and writes the moved buckets, but none that is created later, and "+
					"manages nothing.",
				l.what,
			)
		}
	}
	for _, r := range s.rollups {
		declared := s.declare(r, "downsampling", rollupNames.free(r.name))
		declared.Inputs["org_id"] = blueprint.IDOf(org.Kind, org.ID)
		declared.Inputs["source_bucket_id"] = blueprint.IDOf("bucket", r.source.id)
		declared.Inputs["target_bucket_id"] = blueprint.IDOf("bucket", r.target.id)
		resources = append(resources, declared)
	}
	s.tellClients(
		"Every client needs the new URL, and the password that you set for its user when you applied the program. " +
			"User, database and policy names stay.",
	)
	s.tellClients(
		"InfluxDB 2 runs only InfluxQL that reads or deletes points. " +
			"A client that sends `CREATE DATABASE` must stop; in Telegraf, set `skip_database_creation = true`.",
	)
	s.tellClients(
		"The Graphite, collectd, OpenTSDB, UDP and Prometheus inputs of InfluxDB 1 are gone. " +
			"Put Telegraf in their place.",
	)
	return resources
}

func idsOf(stores []*store) (ids []string) {
	for _, s := range stores {
		ids = append(ids, s.id)
	}
	return ids
}

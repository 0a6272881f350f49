package templates

import (
	"maps"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// What InfluxDB 2.8 and 2.9 read of each kind of object.

var (
	aName   = textOr("envRef", fields{"key": aText, "default": aText})
	aSecret = textOr("secretRef", fields{"key": aText})
	aStatus = oneOf("active", "inactive")

	described = fields{"name": aName, "description": aText}
	labelled  = joined(described, fields{"associations": listOf(record(fields{"kind": anAssociatedKind, "name": aName}))})
	scheduled = joined(labelled, fields{"every": aDuration, "offset": aDuration, "status": aStatus})

	queryParameters = listOf(record(fields{"key": aText, "type": aText, "default": anything}))

	checkFields = joined(
		scheduled,
		fields{"query": aText, "statusMessageTemplate": aText, "tags": listOf(record(fields{"key": aText, "value": aText}))},
	)
	aThreshold = variants("type", fields{"level": aText, "allValues": aFlag}, map[string]fields{
		"greater": {"value": aNumber}, "lesser": {"value": aNumber},
		"inside_range": {"min": aNumber, "max": aNumber}, "outside_range": {"min": aNumber, "max": aNumber},
	})

	endpointFields = joined(
		labelled,
		fields{
			"url":    aText,
			"status": storedOnly("active", "rules go on sending to an inactive endpoint: make the rules inactive instead"),
		},
	)
	noShards = unused(
		"is ignored, and the server chooses the shard duration itself: remove it, or make the bucket an `influxdb_bucket`",
	)
)

var specs = map[string]shape{
	influxv2.BucketKind: record(joined(labelled, fields{
		"retentionRules":            retentionRules,
		"shardGroupDurationSeconds": noShards,
		"schemaType":                oneOf("implicit", "explicit"),
		"measurementSchemas": listOf(
			record(fields{"name": aText, "columns": listOf(record(fields{"name": aText, "type": aText, "dataType": aText}))}),
		),
	})),
	"CheckDeadman": record(joined(checkFields, fields{
		"level": oneOf(
			"CRIT",
			"WARN",
			"INFO",
			"OK",
			"UNKNOWN",
			"ANY",
		),
		"reportZero": aFlag,
		"staleTime":  aDuration,
		"timeSince":  aDuration,
	})),
	"CheckThreshold":       record(joined(checkFields, fields{"thresholds": listOf(aThreshold)})),
	influxv2.DashboardKind: record(joined(labelled, fields{"charts": listOf(aChart)})),
	influxv2.LabelKind:     record(joined(described, fields{"color": aText})),
	"NotificationEndpointHTTP": variants(
		"type",
		joined(endpointFields, fields{"method": storedOnly("post", "rules always send a POST: give POST")}),
		map[string]fields{
			"none": {}, "basic": {"username": aSecret, "password": aSecret}, "bearer": {"token": aSecret},
		},
	),
	"NotificationEndpointPagerDuty": record(joined(endpointFields, fields{"routingKey": aSecret})),
	"NotificationEndpointSlack":     record(joined(endpointFields, fields{"token": aSecret})),
	influxv2.RuleKind: record(joined(scheduled, fields{
		"endpointName": aName, "channel": aText, "messageTemplate": aText,
		"statusRules": listOf(record(fields{"currentLevel": aText, "previousLevel": aText})),
		"tagRules":    listOf(record(fields{"key": aText, "value": aText, "operator": anOperator})),
	})),
	influxv2.TaskKind:     withQuery(joined(scheduled, fields{"cron": aText, "task": queryParameters})),
	influxv2.TelegrafKind: record(joined(labelled, fields{"config": aTelegrafConfig})),
	influxv2.VariableKind: variants("type", joined(labelled, fields{"selected": listOf(aName)}), map[string]fields{
		"constant": {
			"values": listOf(aText),
		},
		"map":   {"values": mappingOf(aText)},
		"query": {"query": aText, "language": aText},
	}),
}

var kinds = slices.Sorted(maps.Keys(specs))

func anObject(e entry) []finding {
	return record(
		fields{"apiVersion": aText, "kind": aText, "metadata": record(fields{"name": aName}), "spec": specs[e.kind()]},
	)(
		"",
		e.value,
	)
}

func anAssociatedKind(path string, value any) []finding {
	if value == influxv2.LabelKind {
		return nil
	}
	return ignored(path, "is not Label, the only kind that the server associates: remove the association")
}

func anOperator(path string, value any) []finding {
	if word(value) == "equal" {
		return nil
	}
	return []finding{{path, "is an operator that the server would run as equal: use only equal", true}}
}

// storedOnly is a keyword that the server stores, and then acts as if it had the usual value.
func storedOnly(usual, problem string) shape {
	return func(path string, value any) []finding {
		if found := aText(path, value); found != nil || word(value) == usual || value == "" {
			return found
		}
		return ignored(path, "has no effect, because "+problem)
	}
}

func retentionRules(path string, value any) []finding {
	rules, isList := value.([]any)
	if !isList {
		return misread(
			path,
			value,
			"a list such as [{type: expire, everySeconds: 86400}], or the bucket keeps its points forever",
		)
	}
	found := listOf(
		record(fields{"type": aText, "everySeconds": aWholeNumber, "shardGroupDurationSeconds": noShards}),
	)(
		path,
		value,
	)
	if len(rules) > 1 {
		found = append(
			found,
			ignored(path+"[1]", "is ignored, because the server applies only the first rule: remove the others")...)
	}
	return found
}

// withQuery is a record with a query, whose parameters count only if the query declares their option.
func withQuery(keys fields) shape {
	keys = joined(keys, fields{"query": aText, "params": queryParameters})
	return func(path string, value any) []finding {
		found := record(keys)(path, value)
		query, _ := at(value, "query").(string)
		statements := strings.Join(strings.Fields(query), " ")
		for _, option := range []string{"params", "task"} {
			if keys[option] != nil && !blank(at(value, option)) && !strings.Contains(statements, "option "+option) {
				found = append(
					found,
					ignored(path+"."+option, "has no effect, because the query has no option "+option+": add that, or remove it")...)
			}
		}
		return found
	}
}

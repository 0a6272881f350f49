package templates

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// templateFields are the fields, of any kind, that a template sets. The others change by themselves or stay the user's.
var templateFields = []string{
	"arguments",
	"authMethod",
	"cells",
	"channel",
	"clientURL",
	"config",
	"description",
	"endpointID",
	"every",
	"flux",
	"level",
	"messageTemplate",
	"method",
	"name",
	"offset",
	"password",
	"properties",
	"query",
	"reportZero",
	"retentionRules",
	"routingKey",
	"selected",
	"staleTime",
	"status",
	"statusMessageTemplate",
	"statusRules",
	"tagRules",
	"tags",
	"thresholds",
	"timeSince",
	"token",
	"type",
	"url",
	"username",
}

// agreedFields are those in which a borrowed object must be as the template says.
var agreedFields = []string{"arguments", "name"}

// inspect digests each object of the stack that still exists, and lists those whose last run failed. It reads
// them one by one, because a dry run shows neither views nor a rule's status, and cannot tell a deleted object from one
// that the credentials may not read.
func inspect(
	ctx context.Context,
	c *influxv2.Client,
	stack influxv2.Stack,
	m stackModel,
) (sums map[string]string, failing []string, err error) {
	sums = map[string]string{}
	ids, parameters, borrowed := stack.ObjectIDs(), attrs.Entries(m.Parameters), stack.Notes().Borrowed
	entries := sync.OnceValue(func() map[string]entry {
		entries, _ := parseTemplate(m.Template.ValueString()) // It was applied.
		return byKey(entries, parameters)
	})
	var ownLabels []string
	for _, object := range stack.Used() {
		if object.Kind == influxv2.LabelKind {
			ownLabels = append(ownLabels, object.ID)
		}
	}
	for _, object := range stack.Used() {
		fields, err := c.StackObjectFields(ctx, object)
		err = c.GoneWithOrg(ctx, stack.OrgID, err)
		if errors.Is(err, influx.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, nil, fmt.Errorf("reading %s: %w", object.Key(), err)
		}
		watched, labels := templateFields, ownLabels
		if slices.Contains(borrowed, object) {
			watched = agreedFields
		}
		// Another stack that shares both may attach a label to a variable.
		if object.Kind == influxv2.VariableKind {
			labels = entries()[object.Key()].labelIDs(parameters, ids)
		}
		sums[object.Key()] = checksum(fields, watched, labels)
		if string(fields["lastRunStatus"]) == `"failed"` && string(fields["status"]) == `"active"` {
			failing = append(failing, fmt.Sprintf("%s (ID %s)", object.Key(), object.ID))
		}
	}
	slices.Sort(failing)
	return sums, failing, nil
}

func checksum(fields map[string]json.RawMessage, watched, owned []string) string {
	content := map[string]any{}
	for _, name := range watched {
		if value, err := attrs.ParseJSON(string(fields[name])); err == nil && value != nil && value != "" {
			content[name] = value
		}
	}
	for list, ignored := range map[string][]string{"cells": {"id", "links"}, "retentionRules": {"shardGroupDurationSeconds"}} {
		elements, _ := content[list].([]any)
		for _, element := range elements {
			entries, _ := element.(map[string]any)
			maps.DeleteFunc(entries, func(key string, _ any) bool { return slices.Contains(ignored, key) })
		}
	}
	var labels influxv2.Labels
	_ = json.Unmarshal(fields["labels"], &labels) // A label has none.
	// A template leaves other labels attached.
	content["labels"] = slices.Sorted(slices.Values(slices.DeleteFunc(labels.IDs(), func(id string) bool {
		return !slices.Contains(owned, id)
	})))
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(attrs.FormatJSON(content))))
}

const wasChanged = " was changed"

func drifts(applied, now map[string]string) []string {
	var found []string
	for key, sum := range applied {
		if now[key] == "" {
			found = append(found, key+" was deleted")
		} else if now[key] != sum {
			found = append(found, key+wasChanged)
		}
	}
	for key := range now {
		if applied[key] == "" {
			found = append(found, key+" was added")
		}
	}
	slices.Sort(found)
	return found
}

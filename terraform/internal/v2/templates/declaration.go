package templates

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// generateStack has the server write a template of the stack's objects, since it does not keep the one that made them.
func generateStack(ctx context.Context, c *influxv2.Client, m stackModel, r *blueprint.Resource) error {
	r.Owned = map[blueprint.Target]blueprint.Link{}
	for key, id := range attrs.Entries(m.ObjectIDs) {
		family, _, _ := strings.Cut(key, "/")
		r.Owned[blueprint.Target{Kind: resourceOf[family], ID: id}] = blueprint.Link{
			Target:    r.Target,
			Attribute: "object_ids",
			Key:       key,
			Text:      id,
		}
	}
	if len(r.Owned) == 0 {
		r.Note("has no objects, so it has no `template`; a new server needs one")
		return nil
	}
	template, err := c.ExportStack(ctx, r.ID)
	if err == nil {
		err = isTemplate(template)
	}
	if err != nil {
		r.Note("has no `template` in the code, which a new server needs, as its export failed: %s", err)
		return ctx.Err()
	}
	r.Secrets = slackURLs(template)
	r.GiveOnlyToNew(crud.FileOf(template, false), "template")
	r.Note(
		"has the server's export as its `template`, which is applied only when the template stack is created; " +
			"to apply later edits too, stop ignoring changes to it",
	)
	if strings.Contains(template, `"secretRef"`) {
		r.Note("has no `secrets` in the code; a new server needs them")
	}
	return nil
}

// slackURLs are the one credential of an endpoint that an export spells out.
func slackURLs(export string) (urls []string) {
	var objects []struct {
		Kind string
		Spec struct{ URL string }
	}
	_ = json.Unmarshal([]byte(export), &objects) // The caller has parsed it.
	for _, object := range objects {
		if object.Kind == "NotificationEndpointSlack" {
			urls = append(urls, object.Spec.URL)
		}
	}
	return urls
}

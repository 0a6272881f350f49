package templates

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// The server stores a template's Telegraf configuration unchecked, but parses it on every read. One that fails can
// neither be read, changed nor deleted, and the organization's others can no longer be listed.

const unreadableForGood = "the server could never read or delete it again"

// aTelegrafConfig gives only the line of a mistake, because the parser's messages quote text that may be secret.
func aTelegrafConfig(path string, value any) []finding {
	config, isText := value.(string)
	if !isText {
		return misread(path, value, "the configuration's text")
	}
	var tables map[string]any
	if _, err := toml.Decode(config, &tables); err != nil {
		mistake, _ := errors.AsType[toml.ParseError](err)
		return []finding{
			{
				path,
				fmt.Sprintf(
					"is not plain TOML in its line %d, and %s: correct it, and put each ${VARIABLE} inside quotes",
					mistake.Position.Line,
					unreadableForGood,
				),
				true,
			},
		}
	}
	outputs, isTable := tables["outputs"].(map[string]any)
	plugins, isList := outputs["influxdb_v2"].([]map[string]any)
	oddBucket := slices.ContainsFunc(plugins, func(plugin map[string]any) bool {
		_, isText := plugin["bucket"].(string)
		return !isText && plugin["bucket"] != nil
	})
	if tables["outputs"] != nil && !isTable || outputs["influxdb_v2"] != nil && !isList || oddBucket {
		return []finding{
			{
				path,
				"has outputs in such a form that " + unreadableForGood + ": write [[outputs.influxdb_v2]], " +
					"with its bucket in quotes",
				true,
			},
		}
	}
	return nil
}

// refuseUnreadableConfigs covers what only a newer TOML than the server's allows. A preview leaves it out, since the
// question has the form of a write.
func (r *rehearsal) refuseUnreadableConfigs(ctx context.Context, c *influxv2.Client) error {
	for _, change := range r.Changes {
		config, given := at(r.entries[change.Key()].value, "spec", "config").(string)
		if change.Kind == influxv2.TelegrafKind && given && !c.ParsesTelegraf(ctx, config) {
			return report.Invalid(
				"template",
				"gives %s a spec.config that the server cannot parse, and %s: keep to TOML 1.0, with each inline table on one line",
				change.Key(),
				unreadableForGood,
			)
		}
	}
	return nil
}

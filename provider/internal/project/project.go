// Package project writes a program as the files of a project, for Pulumi or for Terraform.
package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
)

// HCL is the one language that is Terraform's.
const HCL = "hcl"

// Files are contents by path, with slashes.
type Files map[string][]byte

// A Node is a resource, and the lower-case words of its name in the code.
type Node struct {
	*blueprint.Resource
	Words []string
}

func (n Node) typeName() string { return "influxdb_" + cmp.Or(n.Lookup, n.Kind) }

// A Setting is one of the program's, under its name in the language.
type Setting struct {
	blueprint.Setting
	// Key is what the engine's command takes.
	Key string
	// InText tells that it fills a blank, in an input that may not be secret by itself.
	InText bool
}

// A Project is a generated one.
type Project struct {
	Files    Files
	Settings []Setting
}

// Generate needs the project's name, and the package's schema and version, for all languages but HCL.
func Generate(nodes []Node, name, language string, schema []byte, version string) (Project, error) {
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(placeOf(a.Kind), placeOf(b.Kind)) })
	if language == HCL {
		return generateHCL(nodes), nil
	}
	return generatePulumi(nodes, name, language, schema, version)
}

// A subject is a group of kinds. They come in an order in which most refer only to earlier ones.
type subject struct {
	title string
	kinds []string
}

var subjects = []subject{
	{"Organizations", []string{"organization", "label"}},
	{"Storage", []string{
		"bucket", "dbrp", "measurement_schema", "v1_database", "v1_retention_policy",
		"v3_database", "v3_table", "v3_last_value_cache", "v3_distinct_value_cache",
		"v3_dedicated_database", "v3_dedicated_table",
	}},
	{"Users", []string{"user", "organization_member", "bucket_member", "v1_user", "v1_grant"}},
	{"Templates", []string{"template_stack"}},
	{"Processing", []string{
		"secret", "downsampling", "task", "script", "v1_downsampling", "v1_continuous_query",
		"v3_downsampling", "v3_plugin_file", "v3_trigger",
	}},
	{"Alerting", []string{"check", "notification_endpoint", "notification_rule"}},
	{"Dashboards", []string{"variable", "dashboard"}},
	{"Transfer", []string{"telegraf_config", "scraper", "remote_connection", "replication", "v1_subscription"}},
	{"Tokens", []string{
		"authorization", "legacy_authorization", "v3_token", "v3_rotating_token", "v3_dedicated_token",
	}},
}

func placeOf(kind string) (place int) {
	for _, s := range subjects {
		if i := slices.Index(s.kinds, kind); i >= 0 {
			return place + i
		}
		place += len(s.kinds)
	}
	return place
}

func titleOf(kind string) string {
	if i := slices.IndexFunc(subjects, func(s subject) bool { return slices.Contains(s.kinds, kind) }); i >= 0 {
		return subjects[i].title
	}
	return "Other"
}

// pathOf is that of a file beside the program. An input within a list gets a folder, and its position for a name.
func pathOf(n Node, position int, extension string) string {
	const longestName = 120
	name := strings.Join(n.Words, "_")
	if len(name) > longestName { // Its end tells it from its namesakes.
		name = name[:longestName/3] + name[len(name)-2*longestName/3:]
	}
	if position > 0 {
		name = fmt.Sprintf("%s/%d", name, position)
	}
	return fmt.Sprintf("%s/%s.%s", strings.ToLower(titleOf(n.Kind)), name, extension)
}

package v3

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// An Enterprise cluster runs a trigger or a cache on every node, unless it is pinned to some.

var (
	needsCluster = enterpriseOnly("remove it, as Core has one node")
	pinned       = crud.Attr{Replace: true, Needs: needsCluster}
)

func nodesAttribute(description string) schema.SetAttribute {
	return schema.SetAttribute{
		Optional:    true,
		ElementType: types.StringType,
		MarkdownDescription: description + " Each is named by its `--node-id`. When left out, all nodes do. Needs " +
			"Enterprise. The server does not report this, so it is not imported.",
		Validators: []validator.Set{
			setvalidator.SizeAtLeast(1),
			setvalidator.NoNullValues(),
			setvalidator.ValueStringsAre(attrs.NotBlank),
		},
	}
}

// nodesIfUp is empty if a preview cannot ask.
func nodesIfUp[M any](ctx context.Context, c client, change *crud.Change[M]) []influxv3.Node {
	if _, up := serverIfUp(ctx, c, change); !up {
		return nil
	}
	nodes, _ := c.Nodes(ctx) // The apply reports any failure.
	return nodes
}

func runningOf(nodes []influxv3.Node) []influxv3.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node influxv3.Node) bool { return !node.Runs() })
}

// enginesOf are the nodes that can run a trigger.
func enginesOf(nodes []influxv3.Node) []influxv3.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(node influxv3.Node) bool { return !node.RunsPlugins() })
}

func namesOf(nodes []influxv3.Node) (names []string) {
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	return names
}

// checkPins refuses a node that the cluster lacks, and one without an engine for what needs that.
func checkPins(nodes []influxv3.Node, attribute string, wanted []string, needsEngine bool) error {
	if len(nodes) == 0 {
		return nil
	}
	for _, name := range wanted {
		at := slices.Index(namesOf(nodes), name)
		switch {
		case name == "":
			// It is not known yet.
		case at < 0:
			return report.Refuse(rules.MissingReference, attribute,
				"names %q, which is not a node of this cluster: choose among %q", name, namesOf(nodes))
		case needsEngine && nodes[at].Runs() && !nodes[at].RunsPlugins():
			return report.Refuse(rules.SwitchedOff, attribute,
				"names %q, which runs no plugins: choose among %q, or restart it with --plugin-dir",
				name, namesOf(enginesOf(nodes)))
		}
	}
	return nil
}

// warnOfLostPin is for a replacement, whose state cannot tell whether the object was pinned by hand.
func warnOfLostPin(ctx context.Context, nodes []influxv3.Node, prior, planned types.Set) {
	if len(nodes) > 1 && prior.IsNull() && planned.IsNull() {
		report.Warn(ctx, "nodes-not-pinned", "The replacement is not pinned to nodes",
			"If the object was made by hand with a node specification, its replacement lacks that, "+
				"and runs on every node. To keep it, set `nodes`.")
	}
}

// planCachePins asks only Enterprise.
func planCachePins[M any](ctx context.Context, c client, change *crud.Change[M], prior, planned types.Set) error {
	if !change.Replacing() && (!change.Creating || planned.IsNull()) {
		return nil
	}
	if server, _ := serverIfUp(ctx, c, change); !isEnterprise(server) {
		return nil
	}
	nodes := nodesIfUp(ctx, c, change)
	if change.Replacing() {
		warnOfLostPin(ctx, nodes, prior, planned)
	}
	return checkPins(nodes, "nodes", attrs.Strings(planned), false)
}

// chooseNode picks the node for a downsampling, which must run once. It is empty where only one node could run it. All
// downsamplings get the same, since one that reads another's target learns of its progress through that node's memory.
func chooseNode(nodes []influxv3.Node) string {
	engines := enginesOf(nodes)
	if len(engines) < 2 {
		return ""
	}
	// The plugin queries its own node, and writes there too if it can.
	for _, modes := range [][]string{{"query", "ingest"}, {"query"}} {
		for _, node := range engines {
			if !slices.ContainsFunc(modes, func(mode string) bool { return !node.Does(mode) }) {
				return node.Name
			}
		}
	}
	return engines[0].Name
}

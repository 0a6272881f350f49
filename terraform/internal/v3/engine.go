package v3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// engineUse is what a resource asks of the server's processing engine.
type engineUse struct {
	// by names the resource.
	by                           string
	uploads, downloads, installs bool
	// content is the text of a user's file that is uploaded.
	content string
	// trigger is the Kind of an influxv3.EntryPoint, or is empty.
	trigger string
}

// checkEngine refuses at preview what the server's flags rule out. Where they are not shown, the apply finds out.
func checkEngine(ctx context.Context, nodes []influxv3.Node, use engineUse) error {
	running := runningOf(nodes)
	hidesFlags := func(node influxv3.Node) bool { return node.Flags == nil }
	if len(running) == 0 || slices.ContainsFunc(running, hidesFlags) {
		return nil
	}
	engines := enginesOf(nodes)
	if len(engines) == 0 {
		return report.Fail(rules.SwitchedOff, "%s", influxv3.NoEngineRemedy)
	}
	var refusal error
	for _, node := range engines {
		refusal = use.refusalBy(node.Flags)
		if refusal == nil {
			break
		}
	}
	if refusal == nil && use.uploads && len(running) > 1 && isFirstToSay(ctx, "shared plugin folder", use.by) {
		report.Warn(ctx, "upload-reaches-one-node", "An upload reaches only one node",
			"This cluster has %d nodes, and only the one that answers gets a plugin or a package. Give them all one "+
				"--plugin-dir, as a node cannot run a trigger, and may not start, without its file.", len(running))
	}
	return refusal
}

func (use engineUse) refusalBy(flags influxv3.Flags) error {
	allowed := flags["restrict-plugin-triggers-to"]
	switch {
	case (use.uploads || use.downloads) && flags.On("plugin-dir-only"):
		return report.Fail(rules.SwitchedOff, "%s", influxv3.NoUploadsRemedy)
	case use.installs && (flags.On("disable-package-management") || flags["package-manager"] == "disabled"):
		return report.Fail(rules.SwitchedOff, "the server installs no packages: %s", influxv3.NoPackagesRemedy)
	case use.trigger != "" && allowed != "" && !slices.Contains(strings.Split(allowed, ","), use.trigger):
		return report.Fail(rules.SwitchedOff, "the server allows only triggers of the types %s: restart it with "+
			"--restrict-plugin-triggers-to=%[1]s,%s", allowed, use.trigger)
	}
	return checkUploadSize(use.content, flags)
}

func checkUploadSize(content string, flags influxv3.Flags) error {
	const mebibyte = 1 << 20
	needed := influxv3.RequestSizeFor(content)
	limit, told := flags.MostRequestSize()
	if content == "" || !told || needed <= limit {
		return nil
	}
	return report.Refuse(rules.LimitReached, "content", "needs a request of %d bytes, and the server accepts only "+
		"%d: split it into several files of a plugin folder, or restart the server with --max-http-request-size=%d",
		needed, limit, (needed/mebibyte+1)*mebibyte)
}

// planEngineUse is checkEngine for a Plan that has no other question about nodes.
func planEngineUse[M any](ctx context.Context, c client, change *crud.Change[M], use engineUse) error {
	return checkEngine(ctx, nodesIfUp(ctx, c, change), use)
}

// isNotOffered tells that the server, or the provider's token, is not meant to do what was asked.
func isNotOffered(err error) bool {
	refusal, refused := errors.AsType[*influx.Refusal](err)
	_, closed := influx.HasStatus(err, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed)
	return refused && refusal.Reason == influx.SwitchedOff || closed
}

// takesUploads is the ToCreate of the kinds that put a file into the plugin folder.
func takesUploads(server influx.Server) error {
	if server.Service == influx.Timestream {
		return fmt.Errorf("%s takes no plugin files or packages: run one of its own plugins with an `influxdb_v3_trigger`, "+
			"or one from your repository with gh: at the start of `plugin_file`", server.Service)
	}
	return notOnCloud("processing engine")(server)
}

// notOnCloud is the ToCreate of a kind for which InfluxDB 3 Cloud documents no request.
func notOnCloud(feature string) func(influx.Server) error {
	return func(server influx.Server) error {
		if server.Service == influx.Cloud3 {
			return fmt.Errorf("%s offers no %s: remove this resource, or use InfluxDB 3 Core or Enterprise",
				server.Service, feature)
		}
		return nil
	}
}

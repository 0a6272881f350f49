package v3

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// The server neither shows a plugin's file nor compiles it before its first run. plugins/files.py does both, in the
// server's own Python. Only an apply uploads it, since previews and refreshes change nothing.

func inspector() influxv3.Plugin { return ownPlugin("files", filesSource) }

// inspection is a question about a path in the plugin folder.
type inspection struct {
	Path string `json:"path"`
	// Compile asks for a Fault. Entries are the functions that the plugin must have.
	Compile bool                  `json:"compile"`
	Entries []influxv3.EntryPoint `json:"entries"`
	// Planned has texts that are compiled in place of the files at their paths.
	Planned map[string]string `json:"-"`
	// Watch asks whether the plugin is Running.
	Watch bool `json:"watch"`
}

// inspected is the answer to an inspection.
type inspected struct {
	// Seen is false if the inspector could not be run. All else is empty then.
	Seen   bool `json:"-"`
	Exists bool
	// Digest is that of the stored file. Released is the one that it had when its resource was last deleted.
	Digest, Released string
	// Fault says why the plugin cannot run, or is empty. Lacking tells that a package or another file would mend it.
	Fault   string
	Lacking bool
	// Running is false only if no run of the plugin is under way on the node that answers.
	Running bool
}

// isAnothers tells that something is at the path, and that no deleted resource has left it there.
func (i inspected) isAnothers() bool { return i.Exists && (i.Released == "" || i.Released != i.Digest) }

// remedy is for a Fault.
func (i inspected) remedy() string {
	if i.Lacking {
		return "Correct the name, or make this resource depend on the `influxdb_v3_plugin_packages` that installs it, " +
			"or on the `influxdb_v3_plugin_file` that adds it to the plugin's folder"
	}
	return "Fix the plugin"
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// releaseOf is the path of the note which says that no resource holds a file any more.
func releaseOf(path string) string { return ownFolder + "released/" + digestOf(path) }

func (i inspection) run(ctx context.Context, c client) (found inspected, err error) {
	plugin := inspector()
	job := struct {
		inspection
		Own     string `json:"own"`
		Release string `json:"release"`
	}{i, plugin.Path, releaseOf(i.Path)}
	arguments := pluginArguments(job)
	// Within the job they would be escaped twice, and could outgrow a request in which their upload fits.
	for path, text := range i.Planned {
		arguments["planned "+path] = text
	}
	_, err = c.RunPlugin(ctx, plugin, influxv3.InternalDatabase, arguments, "File: ", &found)
	found.Seen = err == nil
	return found, err
}

func lacksInspector(err error) bool {
	return influxv3.IsMissingPlugin(err) || errors.Is(err, influxv3.ErrNoResult)
}

// read changes nothing, and so sees nothing on a server that no apply has given the inspector.
func (i inspection) read(ctx context.Context, c client) (inspected, error) {
	found, err := i.run(ctx, c)
	if lacksInspector(err) || isNotOffered(err) {
		return inspected{}, nil
	}
	return found, err
}

// insist uploads the inspector if it is missing or broken.
func (i inspection) insist(ctx context.Context, c client) (inspected, error) {
	found, err := i.run(ctx, c)
	if !lacksInspector(err) {
		return found, err
	}
	if err := c.ProvidePlugin(ctx, inspector(), nil); err != nil {
		return found, err
	}
	return i.run(ctx, c)
}

// judge is insist for the check before a plugin runs. What that lacks may be coming from a resource of the same run
// on which it does not depend, so this gives such a step time to begin, and waits for an installation.
func (i inspection) judge(ctx context.Context, c client) (inspected, error) {
	const grace = 2 * time.Second
	found, err := i.insist(ctx, c)
	if err != nil || !found.Lacking {
		return found, err
	}
	if err := influx.Sleep(ctx, grace); err != nil {
		return found, err
	}
	defer c.LockPackages()()
	return i.run(ctx, c)
}

// foresee is read for a preview. It only warns of what is Lacking, since what provides that may be planned later.
func (i inspection) foresee(ctx context.Context, c client) inspected {
	found, _ := i.read(ctx, c) // The apply reports any failure to ask.
	if !found.Lacking {
		return found
	}
	if len(crud.Notes[plannedPackages](ctx)) == 0 {
		report.Warn(ctx, PluginBroken, "The plugin will be refused, unless this run provides what it lacks",
			"As the server is now, %s. %s.", found.Fault, found.remedy())
	}
	return inspected{}
}

// plannedPackages is the run's note that packages are about to be installed.
type plannedPackages struct{}

// plannedFile is the run's note of a text that a plugin file is about to get.
type plannedFile struct {
	path, content string
	known         bool
}

// plannedFiles has the texts that the run has planned for a plugin, which may be a folder.
func plannedFiles(ctx context.Context, plugin string) (texts map[string]string, known bool) {
	texts = map[string]string{}
	latest := map[string]plannedFile{}
	for _, file := range crud.Notes[plannedFile](ctx) {
		if file.path == plugin || strings.HasPrefix(file.path, plugin+"/") {
			latest[file.path] = file
		}
	}
	for path, file := range latest {
		if !file.known {
			return nil, false
		}
		texts[path] = file.content
	}
	return texts, true
}

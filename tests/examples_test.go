// Package tests runs the plugin under the real Pulumi engine. Package pulumitest explains how to add a test.
package tests

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// An exampleSetup starts the servers that an example needs, and returns the options that point a stack at them.
type exampleSetup func(t *testing.T) []pulumitest.Option

var exampleSetups = map[string]exampleSetup{}

func init() {
	runExamples("*", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.On(testserver.InfluxDB2(t))}
	})
}

// runExamples registers the setup for one example ("setup") or for all with a prefix ("v1_*"). Call it from init.
func runExamples(pattern string, setup exampleSetup) {
	if exampleSetups[pattern] != nil {
		panic("the examples " + pattern + " have two setups")
	}
	exampleSetups[pattern] = setup
}

// setupOf prefers the example's own setup, and then the one with the longest prefix.
func setupOf(example string) exampleSetup {
	if setup := exampleSetups[example]; setup != nil {
		return setup
	}
	best := ""
	for pattern := range exampleSetups {
		if matches, _ := path.Match(pattern, example); matches && len(pattern) > len(best) {
			best = pattern
		}
	}
	return exampleSetups[best]
}

// examplesIn lists the examples of "resources" or of "functions", in order.
func examplesIn(t *testing.T, folder string) (names []string) {
	programs, err := filepath.Glob("../examples/" + folder + "/*/Pulumi.yaml")
	if err != nil || len(programs) == 0 {
		t.Fatalf("found no examples of %s: %v", folder, err)
	}
	for _, program := range programs {
		names = append(names, filepath.Base(filepath.Dir(program)))
	}
	return names
}

// withFurtherExamples adds those in the subfolders of a resource's example, such as bucket/for_tests.
func withFurtherExamples(t *testing.T, examples []string) []string {
	programs, err := fs.Glob(os.DirFS("../examples/resources"), "*/*/Pulumi.yaml")
	if err != nil || len(programs) == 0 {
		t.Fatalf("found no further examples: %v", err)
	}
	all := slices.Clone(examples)
	for _, program := range programs {
		all = append(all, path.Dir(program))
	}
	return all
}

func TestExamples(t *testing.T) {
	t.Parallel()
	examples := examplesIn(t, "resources")
	lookups := lookupsByExample(t, examples)
	for _, example := range withFurtherExamples(t, examples) {
		t.Run(strings.ReplaceAll(example, "/", "-"), func(t *testing.T) {
			t.Parallel()
			kind, _, _ := strings.Cut(example, "/")
			stack := pulumitest.FromFolder(t, "examples/resources/"+example, setupOf(kind)(t)...)
			if len(stack.Up().Changes()) == 0 {
				t.Fatal("the example creates nothing")
			}
			// Another setting voids the fast path's input hashes, so that it is the bridge that finds nothing to change.
			stack.Set(pulumitest.Env("INFLUXDB_ORG", "elsewhere"))
			previewWithLookups(t, stack, lookups[example])
			stack.Refresh("--expect-no-changes")
			stack.Destroy()
			if left := stack.Names(); len(left) > 0 {
				t.Errorf("destroy left %q in state", left)
			}
		})
	}
}

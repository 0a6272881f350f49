package manual

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const projectHeader = "name: plant\nruntime: yaml\n"

// A reader goes through the blocks of one page. It starts in a project with an empty stack, and says yes when asked.
type reader struct {
	*shell
	stack  *pulumitest.Stack
	unread []block
	// own holds pairs: a text of the page, and what this reader has in its place.
	own []string
}

func newReader(t *testing.T, path string) *reader {
	terraformtest.Program(t, "influxdb-check") // The commands lie beside the plugin.
	stack := pulumitest.New(t, projectHeader,
		pulumitest.FirstOnPath(filepath.Dir(testserver.Tool(t, "pulumi"))),
		pulumitest.Env("PULUMI_SKIP_CONFIRMATIONS", "true"),
		pulumitest.Env("TF_CLI_ARGS_apply", "-auto-approve"),
		pulumitest.Env("TF_CLI_ARGS", "-no-color"),
		pulumitest.Env("CHECKPOINT_DISABLE", "1"),
	)
	return &reader{
		shell:  newShell(t, stack.Dir, stack.Command(t.Context()).Env),
		stack:  stack,
		unread: readPage(t, path).blocks,
	}
}

// put replaces a text of the page from here on, such as an address.
func (r *reader) put(written, own string) { r.own = append([]string{written, own}, r.own...) }

func (r *reader) next() block {
	r.t.Helper()
	require.NotEmpty(r.t, r.unread, "the page has no further block")
	b := r.unread[0]
	r.unread = r.unread[1:]
	return block{b.language, strings.NewReplacer(r.own...).Replace(b.text)}
}

// take returns the next block for the caller to deal with.
func (r *reader) take(fragment string) string {
	r.t.Helper()
	text := r.next().text
	require.Contains(r.t, text, fragment)
	return text
}

// quotes requires that the next block is part of a file, which other tests run.
func (r *reader) quotes(path string) {
	r.t.Helper()
	assert.Contains(r.t, readFile(r.t, path), r.next().text, "the page misquotes %s", path)
}

// applyProgram is for a program that the page takes to be applied already.
func (r *reader) applyProgram() {
	r.t.Helper()
	r.save(r.next())
	r.do("pulumi up --skip-preview")
}

// follow goes on up to the next commands, which must have the fragment and succeed.
func (r *reader) follow(fragment string) (output string) {
	r.t.Helper()
	return r.followTo(0, fragment)
}

// followTo is follow for commands that end with the status. A warning must be one that the page shows.
func (r *reader) followTo(status int, fragment string) (output string) {
	r.t.Helper()
	b := r.next()
	for ; b.language != "sh"; b = r.next() {
		r.save(b)
	}
	require.Contains(r.t, b.text, fragment)
	output, ended := r.run(b.text)
	require.Equal(r.t, status, ended, "%s\n%s", b.text, output)

	var sample string
	if len(r.unread) > 0 && r.unread[0].language == "text" {
		sample = r.next().text
	}
	missing, unshown := missingLines(sample, output), unshownWarnings(sample, output)
	if len(missing)+len(unshown) > 0 {
		r.t.Errorf("%sdoes not print %q, and warns of %q. It prints:\n%s", b.text, missing, unshown, output)
	}
	return output
}

func (r *reader) save(b block) {
	r.t.Helper()
	switch b.language {
	case "yaml":
		if !strings.HasPrefix(b.text, "name:") {
			b.text = projectHeader + b.text
		}
		r.write("Pulumi.yaml", b.text)
	case "hcl":
		r.write(fmt.Sprintf("part%d.tf", len(r.unread)), b.text)
	case "diff":
		r.edit(b.text)
	default:
		r.t.Fatalf("no command comes before this block:\n%s", b.text)
	}
}

// edit takes a diff without line numbers, which must fit one place of the program.
func (r *reader) edit(diff string) {
	r.t.Helper()
	before, after := "\n", "\n"
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	program := r.read("Pulumi.yaml")
	require.Equal(r.t, 1, strings.Count(program, before), "%s\ndoes not fit one place of\n%s", diff, program)
	r.write("Pulumi.yaml", strings.Replace(program, before, after, 1))
}

// output is a value of the selected stack.
func (r *reader) output(name string) string {
	r.t.Helper()
	return strings.TrimSpace(r.do("pulumi stack output --show-secrets " + name))
}

// startAfresh is for a page that makes its own stack.
func (r *reader) startAfresh() { r.do("unset PULUMI_STACK; cd") }

package adopt

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/seriesops/pulumi-influxdb/provider/internal/project"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
)

// closingMessage tells what a project's code cannot say, and how to go on.
type closingMessage struct {
	options
	objects  []adopted
	settings []project.Setting
	// migration is set with --to.
	migration blueprint.Migration
}

func (m closingMessage) write(out io.Writer) {
	m.writeNotes(out)
	if warnings := m.migration.Warnings; len(warnings) > 0 {
		fmt.Fprintf(out, "\nwarning: %s.\n  %s\n", againstCore, strings.Join(warnings, "\n  "))
	}
	fmt.Fprintf(out, "\nWrote %d resources to %s. ", len(m.objects), m.out)
	if m.move.To != 0 {
		fmt.Fprintf(out, "Open its %s and follow the steps.\n", guideFile)
		return
	}
	fmt.Fprint(out, "To import them, which changes nothing on the server, run these commands\n"+
		"with the provider's environment variables (INFLUXDB_URL and the credentials) set for this server:\n")
	writeCommands(out, m.commands())
	expected := "The preview should show no changes. Then run `pulumi up` once: the import protects every resource,\n" +
		"and that leaves `protect` only on those that have it in the code."
	if m.language == project.HCL {
		expected = "The plan should only import. `terraform` takes the same commands as `tofu`."
	}
	fmt.Fprintf(out, "\n%s\n", expected)
	install := m.installHint()
	fmt.Fprintf(out, "\n%s\n", install.text)
	writeCommands(out, install.commands)
	if settings := m.settingCommands(); len(settings) > 0 {
		fmt.Fprint(out, "\nThe import needs nothing else. Only if you later use this code to build another server, "+
			"give it these settings:\n")
		writeCommands(out, settings)
	}
}

func writeCommands(out io.Writer, commands []string) {
	if len(commands) > 0 {
		fmt.Fprintf(out, "\n  %s\n", strings.Join(commands, "\n  "))
	}
}

// writeNotes gives each note once, with the first few resources that it is about.
func (m closingMessage) writeNotes(out io.Writer) {
	const mostNamed = 5
	subjects := map[string][]string{}
	for _, object := range m.objects {
		for _, note := range slices.Compact(slices.Sorted(slices.Values(object.resource.Notes))) {
			subjects[note] = append(subjects[note], object.logicalName)
		}
	}
	for _, note := range slices.Sorted(maps.Keys(subjects)) {
		named := subjects[note]
		if others := len(named) - mostNamed; others > 0 {
			named = append(named[:mostNamed], fmt.Sprintf("and %d more", others))
		}
		subject := named[0]
		if len(named) > 1 {
			subject = "each of " + strings.Join(named, ", ")
		}
		fmt.Fprintf(out, "\nnote: %s %s.\n", subject, m.format.rewordNote(note))
	}
}

// settingCommands give each setting that has no useful default.
func (m closingMessage) settingCommands() (commands []string) {
	for _, s := range m.settings {
		switch {
		case !s.Secret && !s.InText:
		case m.language == project.HCL && s.List:
			commands = append(commands, "export TF_VAR_"+s.Key+`='["..."]'`)
		case s.List:
			commands = append(commands, "pulumi config set --secret "+s.Key+"   # with commas between the entries")
		case m.language == project.HCL:
			commands = append(commands, "export TF_VAR_"+s.Key+"=...")
		case !s.Secret:
			commands = append(commands, "pulumi config set "+s.Key)
		default:
			commands = append(commands, "pulumi config set --secret "+s.Key)
		}
	}
	return commands
}

func (m closingMessage) commands() []string {
	enter := []string{shellquote.Join("cd", m.out)}
	start := slices.Concat(enter, m.installCommands(), []string{"pulumi stack init"})
	finish := []string{
		"pulumi import --file " + m.format.importFile + " --generate-code=false",
		"pulumi preview",
	}
	if m.language == project.HCL {
		start = slices.Concat(enter, []string{"tofu init"})
		finish = []string{"tofu apply", "rm " + m.format.importFile}
	}
	return append(start, finish...)
}

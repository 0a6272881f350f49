package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// guide collects the text of MIGRATION.md.
type guide struct {
	from, to                               int
	gaps, left, changed, clients, commands []string
}

func (g *guide) leave(format string, arguments ...any) {
	g.left = append(g.left, sentence(format, arguments))
}

func (g *guide) change(format string, arguments ...any) {
	if text := sentence(format, arguments); !slices.Contains(g.changed, text) {
		g.changed = append(g.changed, text)
	}
}

func (g *guide) tellClients(format string, arguments ...any) {
	g.clients = append(g.clients, sentence(format, arguments))
}

func sentence(format string, arguments []any) string {
	text := strings.TrimSpace(fmt.Sprintf(format, arguments...))
	return strings.ToUpper(text[:1]) + text[1:]
}

// exportPoints adds InfluxData's command that writes the store to a file, and the one that loads the file.
func (g *guide) exportPoints(s *store, load string) {
	file := fmt.Sprintf("points-%d.lp", len(g.commands)/2+1)
	export := fmt.Sprintf(`influxd inspect export-lp --engine-path "$ENGINE" --bucket-id %s --output-path %s`, s.id, file)
	if g.from == 1 {
		export = fmt.Sprintf(
			`influx_inspect export -datadir "$DATA" -waldir "$WAL" -database %s -retention %s -lponly -out %s`,
			dialect.ShellWord(s.name),
			dialect.ShellWord(s.policy),
			file,
		)
	}
	g.commands = append(g.commands, export, load+" --file "+file)
}

func (g *guide) String() string {
	var text strings.Builder
	fmt.Fprintf(
		&text,
		"# From InfluxDB %d to InfluxDB %d\n\nThe program beside this file sets up a new, empty server. "+
			"It moves no points, and does not touch the old server.\n",
		g.from,
		g.to,
	)
	section := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
		}
	}
	section("What may be missing", slices.Compact(slices.Sorted(slices.Values(g.gaps))))
	section("What has no equivalent", g.left)
	section("What changes meaning", g.changed)
	section("What clients must change", g.clients)
	folders := "`ENGINE` is its engine folder, such as `~/.influxdbv2/engine`"
	if g.from == 1 {
		folders = "`DATA` and `WAL` are its folders, such as `/var/lib/influxdb/data` and `/var/lib/influxdb/wal`"
	}
	fmt.Fprintf(
		&text,
		"\n## Moving the points\n\nRun the program first. Each export runs on the old server's machine, where %s. "+
			"Each write needs the new server's address and a token. Points older than the retention are not kept.\n\n",
		folders,
	)
	for _, command := range g.commands {
		fmt.Fprintf(&text, "    %s\n", strings.ReplaceAll(command, "\n", "\n    "))
	}
	return text.String()
}

// code makes Markdown show a user's text as it is, on one line.
func code(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' }), " ")
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// guide collects the notes of MIGRATION.md.
type guide struct {
	gaps, left, alerts, changed, clients []string
}

func (g *guide) leave(format string, arguments ...any) {
	g.left = append(g.left, sentence(format, arguments...))
}

func (g *guide) change(format string, arguments ...any) {
	if text := sentence(format, arguments...); !slices.Contains(g.changed, text) {
		g.changed = append(g.changed, text)
	}
}

func (g *guide) tellClients(format string, arguments ...any) {
	g.clients = append(g.clients, sentence(format, arguments...))
}

func sentence(format string, arguments ...any) string {
	text := strings.TrimSpace(fmt.Sprintf(format, arguments...))
	return strings.ToUpper(text[:1]) + text[1:]
}

func (g *guide) sections() string {
	var text strings.Builder
	section := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
		}
	}
	section("What may be missing", slices.Compact(slices.Sorted(slices.Values(g.gaps))))
	section("What clients must change", g.clients)
	section("What behaves differently", g.changed)
	section("Alerts to rebuild", g.alerts)
	section("What has no equivalent", g.left)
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

// some joins the first few of a list.
func some(items []string) string {
	const mostShown = 5
	if others := len(items) - mostShown; others > 0 {
		items = append(slices.Clone(items[:mostShown]), fmt.Sprintf("%d more", others))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " or " + items[last]
	}
	return strings.Join(items, "")
}

package schemagen

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"text/template"
)

// readNotes renders each resource's notes for Pulumi, under the name of their file without ".md". Notes are Go
// templates whose data is the engine's name, and they may include the parts in shared/. tools/terraform-docs.sh gives
// tfplugindocs the same templates.
func readNotes(folder fs.FS) (map[string]string, error) {
	templates := template.New("")
	if _, err := parseNotes(templates, folder, "shared/*.md", ""); err != nil {
		return nil, err
	}
	// The prefix lets a resource have the name of a shared part.
	const prefix = "notes of "
	resources, err := parseNotes(templates, folder, "*.md", prefix)
	if err != nil {
		return nil, err
	}
	notes := map[string]string{}
	for _, resource := range resources {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, prefix+resource, "pulumi"); err != nil {
			return nil, err
		}
		notes[resource] = respellMarkdown(text.String())
	}
	return notes, nil
}

// parseNotes adds the files that match to the templates, and returns their names without the prefix.
func parseNotes(templates *template.Template, folder fs.FS, pattern, prefix string) (names []string, err error) {
	files, err := fs.Glob(folder, pattern)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(path.Base(file), ".md")
		if _, err := templates.New(prefix + name).Parse(strings.TrimRight(string(text), "\n")); err != nil {
			return nil, fmt.Errorf("reading the notes in %s: %w", file, err)
		}
		names = append(names, name)
	}
	return names, nil
}

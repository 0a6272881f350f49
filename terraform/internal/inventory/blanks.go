package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/credential"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// blanker takes credentials and the server's own address out of a program, and puts settings in their place.
type blanker struct {
	addresses addressFinder
	// known are the secrets that nothing but their value tells.
	known []string
}

// newBlanker takes all objects, the skipped ones too.
func newBlanker(own settings.Settings, objects []*blueprint.Resource) blanker {
	known := own.Secrets()
	for _, r := range objects {
		known = append(append(known, r.Token), r.Secrets...)
	}
	known = slices.DeleteFunc(known, func(secret string) bool {
		return len(secret) < 8 || ordinaryWord.MatchString(secret) || isRecognised(secret)
	})
	return blanker{newAddressFinder(own.URL), known}
}

// ordinaryWord is a secret that would be found where a text means the word.
var ordinaryWord = regexp.MustCompile(`^[A-Za-z]{0,15}$`)

func isRecognised(secret string) bool {
	spans := credential.Find("", secret)
	return len(spans) == 1 && spans[0].End-spans[0].Start == len(secret)
}

// blank edits the resource. An input that loses something is then only for a new object, so an import needs nothing.
func (b blanker) blank(r *blueprint.Resource) {
	if r.Lookup != "" {
		return
	}
	blanks := &resourceBlanks{blanker: b, resource: r, names: map[string]string{}}
	for _, path := range r.CreateOnly {
		blanks.names[strings.Join(path, "_")] = ""
	}
	blanks.inFields(r.Inputs, nil)
}

// clean is for a text that people read, in which placeholders stand for no setting.
func (b blanker) clean(text string) string {
	edited, _ := (&resourceBlanks{blanker: b, names: map[string]string{}}).inText("", text, nil)
	return edited
}

// resourceBlanks are the settings of one resource.
type resourceBlanks struct {
	blanker
	resource *blueprint.Resource
	// names has the text that each setting stands for.
	names map[string]string
	// edits counts the texts that have changed.
	edits int
}

func (b *resourceBlanks) inFields(fields blueprint.Fields, parent []string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		path := append(slices.Clone(parent), name)
		if nested, isNested := fields[name].(blueprint.Fields); isNested {
			b.inFields(nested, path)
			continue
		}
		before := b.edits
		fields[name] = b.inValue(fields[name])
		isPath := func(other []string) bool { return slices.Equal(other, path) }
		if b.edits > before && !slices.ContainsFunc(b.resource.CreateOnly, isPath) {
			b.resource.CreateOnly = append(b.resource.CreateOnly, path)
			b.resource.Note("had a credential or this server's address in `%s`, which the code takes from a setting "+
				"instead. The code ignores changes to that input, so it is used only to create the object on another "+
				"server. To manage it on this server too, give its settings a value and stop ignoring its changes",
				path[0])
		}
	}
}

func (b *resourceBlanks) inValue(value blueprint.Value) blueprint.Value {
	if entries, isMap := value.(blueprint.Map); isMap {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			entries[key] = b.inLeaf(key, entries[key])
		}
		return entries
	}
	return blueprint.Edit(value, func(leaf blueprint.Value) blueprint.Value { return b.inLeaf("", leaf) })
}

func (b *resourceBlanks) inLeaf(key string, value blueprint.Value) blueprint.Value {
	switch value := value.(type) {
	case blueprint.File:
		value.Text, value.Blanks = b.inText(key, value.Text, value.Links)
		return value
	case string:
		text, blanks := b.inText(key, value, nil)
		switch {
		case len(blanks) == 0:
			return text
		case text == blanks[0].Placeholder:
			return blanks[0]
		}
		return blueprint.Text{Text: text, Blanks: blanks}
	}
	return value
}

// inText leaves what the links stand for, since the program fills that in.
func (b *resourceBlanks) inText(key, text string, links []blueprint.Link) (edited string, blanks []blueprint.Blank) {
	edited = credential.Rewrite(text, func(innerKey, part string) string {
		var result strings.Builder
		done := 0
		for _, span := range b.find(cmp.Or(innerKey, key), part) {
			found := part[span.Start:span.End]
			if slices.ContainsFunc(links, func(link blueprint.Link) bool { return link.Text == found }) {
				continue
			}
			replacement := "REMOVED"
			if !isCommentedOut(part, span.Start) {
				blank := b.blankFor(span.Name, found, text)
				replacement = blank.Placeholder
				if !slices.Contains(blanks, blank) {
					blanks = append(blanks, blank)
				}
			}
			result.WriteString(part[done:span.Start] + replacement)
			done = span.End
		}
		return result.String() + part[done:]
	})
	if edited != text {
		b.edits++
	}
	return edited, blanks
}

func (b blanker) find(key, text string) []credential.Span {
	spans := credential.Find(key, text)
	for _, secret := range b.known {
		for from := 0; strings.Contains(text[from:], secret); {
			start := from + strings.Index(text[from:], secret)
			from = start + len(secret)
			spans = append(spans, credential.Span{Start: start, End: from, Name: "secret"})
		}
	}
	spans = credential.Disjoint(spans)
	// An address within a secret goes with it.
	addresses := slices.DeleteFunc(b.addresses.find(text), func(address credential.Span) bool {
		return slices.ContainsFunc(spans, func(secret credential.Span) bool {
			return address.Start < secret.End && secret.Start < address.End
		})
	})
	return credential.Disjoint(append(spans, addresses...))
}

// isCommentedOut knows whole lines of TOML and Flux. Nobody should have to give a setting for one.
func isCommentedOut(text string, at int) bool {
	line := strings.TrimSpace(text[strings.LastIndexByte(text[:at], '\n')+1 : at])
	return strings.Contains(text, "\n") && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//"))
}

var (
	ownAddresses = map[string]blueprint.Setting{
		ownURL:  {Name: ownURL, URL: true, Description: "The URL of this stack's server, as its clients reach it."},
		ownHost: {Name: ownHost, Description: "The host and port of this stack's server, as its clients reach it."},
	}
	nameWord = regexp.MustCompile(`[a-z][a-z0-9]*`)
)

// blankFor gives equal texts one setting, and the server's address the same in every resource.
func (b *resourceBlanks) blankFor(name, found, whole string) blueprint.Blank {
	setting, isOwn := ownAddresses[name]
	switch {
	case isOwn:
	case name == outputURL:
		setting = blueprint.Setting{URL: true, Description: "The URL of the InfluxDB that these agents write to."}
	default:
		setting = blueprint.Setting{Secret: true}
	}
	if !isOwn {
		name = b.freeName(strings.Join(nameWord.FindAllString(strings.ToLower(name), -1), "_"), found)
		setting.Part = name
	}
	placeholder := "<" + strings.ToUpper(name) + ">"
	for strings.Contains(whole, placeholder) {
		placeholder = placeholder[:len(placeholder)-1] + "_>"
	}
	return blueprint.Blank{Placeholder: placeholder, Setting: setting}
}

func (b *resourceBlanks) freeName(name, found string) string {
	candidate := name
	for number := 2; ; number++ {
		if held, taken := b.names[candidate]; !taken || held == found {
			b.names[candidate] = found
			return candidate
		}
		candidate = fmt.Sprint(name, number)
	}
}

// withoutCredentials is for a name, which goes into identifiers, paths and MIGRATION.md.
func withoutCredentials(name string) string {
	for _, span := range slices.Backward(credential.Find("", name)) {
		name = name[:span.Start] + name[span.End:]
	}
	return name
}

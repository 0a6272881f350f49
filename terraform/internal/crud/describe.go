package crud

import (
	"maps"
	"reflect"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// noteReplacements tells users which changes replace, from the same list that makes them replace.
func noteReplacements(s schema.Schema, names []string) schema.Schema {
	const note = " Changing it replaces the resource."
	s.Attributes, s.Blocks = maps.Clone(s.Attributes), maps.Clone(s.Blocks)
	for _, name := range names {
		if attribute, ok := s.Attributes[name]; ok {
			s.Attributes[name] = withNote(attribute, note)
		} else {
			s.Blocks[name] = withNote(s.Blocks[name], note)
		}
	}
	return s
}

// withNote uses reflection because the framework's many attribute types share the field but no setter.
func withNote[T any](attribute T, note string) T {
	copied := reflect.New(reflect.TypeOf(attribute)).Elem()
	copied.Set(reflect.ValueOf(attribute))
	description := copied.FieldByName("MarkdownDescription")
	description.SetString(description.String() + note)
	return copied.Interface().(T) // A copy of a T.
}

var sentenceEnd = regexp.MustCompile(`\.\s`)

func firstSentence(text string) string {
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		return text[:end[0]+1]
	}
	return text
}

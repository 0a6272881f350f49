package crud

import (
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// noteReplacements tells users which changes replace, from the same list that makes them replace.
func noteReplacements(s schema.Schema, names []string) schema.Schema {
	addNote := func(attribute reflect.Value) {
		description := attribute.FieldByName("MarkdownDescription")
		description.SetString(description.String() + " Changing it replaces the resource.")
	}
	s.Attributes, s.Blocks = maps.Clone(s.Attributes), maps.Clone(s.Blocks)
	for _, name := range names {
		if attribute, ok := s.Attributes[name]; ok {
			s.Attributes[name] = edited(attribute, addNote)
		} else {
			s.Blocks[name] = edited(s.Blocks[name], addNote)
		}
	}
	return s
}

// edited uses reflection because the framework's many attribute types share their fields but no setter.
func edited[T any](attribute T, edit func(reflect.Value)) T {
	copied := reflect.New(reflect.TypeOf(attribute)).Elem()
	copied.Set(reflect.ValueOf(attribute))
	edit(copied)
	return copied.Interface().(T) // A copy of a T.
}

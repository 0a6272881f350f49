// Package blueprint is a program in no language yet: what influxdb-adopt learns from a server, and then writes as code.
// Kinds and attributes have their Terraform names, the kinds without the provider's prefix.
package blueprint

import (
	"fmt"
	"maps"
	"slices"
)

// A Program is resources in no particular order.
type Program struct {
	Resources []*Resource
}

// A Target is one object. Kinds number their objects apart, so an ID alone is not enough.
type Target struct{ Kind, ID string }

// A Resource declares one object.
type Resource struct {
	Target
	// Name is what people call the object, and Parent what they call its organization or database.
	Name, Parent string
	Inputs       Fields
	// Skip, if set, says why a program must not manage the object.
	Skip string
	// Lookup, if set, names the lookup by which the program only finds the object. The Inputs are its arguments.
	Lookup string
	// CreateOnly are the paths of the inputs that an import cannot bring, so that only a new object gets them.
	CreateOnly [][]string
	// After are the objects that must exist first, although no input is a Link to them.
	After []Target
	// Owned are the objects that it makes, each with the Link that gives the object's ID.
	Owned map[Target]Link
	// Token is the value of its `token`, if the server shows that. With Exported, the program hands out that attribute.
	Token    string
	Exported bool
	// Secrets are credentials in its texts that nothing but their value tells.
	Secrets []string
	// Protected makes the engine refuse to delete or replace it.
	Protected bool
	// AfterMove tells that it must not be made before the points have moved, so that a first run leaves it out.
	AfterMove bool
	// Notes tell people what the code cannot say.
	Notes []string
}

// A Value is a string, bool or float64, or one of this package's types List, Map, Fields, Blocks, Link, File, Text,
// Blank and Setting.
type Value any

type (
	// List is a list or a set.
	List []Value
	// Map has the user's keys, and Fields have attributes' names.
	Map map[string]Value
	// Fields are the attributes of an object.
	Fields map[string]Value
	// Blocks are a list of Fields that Terraform writes as blocks.
	Blocks List
)

// A Link is an attribute of another resource, or with Key one entry of it.
type Link struct {
	Target
	Attribute, Key string
	// Text is the value on the server that was read.
	Text string
}

// IDOf links to the ID of an object.
func IDOf(kind, id string) Link { return Link{Target: Target{kind, id}, Attribute: "id", Text: id} }

// IDsOf is a sorted List of IDOf, without repeats.
func IDsOf(kind string, ids []string) (links List) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		links = append(links, IDOf(kind, id))
	}
	return links
}

// A File is a text that belongs beside the program.
type File struct {
	Text, Extension string
	// Secret tells that it may hold credentials.
	Secret bool
	// Links stand for each occurrence of their Text.
	Links  []Link
	Blanks []Blank
}

// A Text is a string with blanks.
type Text struct {
	Text   string
	Blanks []Blank
}

// A Blank is a setting that stands for each occurrence of its placeholder, or by itself for a whole string. Its
// default is Unset.
type Blank struct {
	Placeholder string
	Setting
}

// A Setting is a value that people give when they run the program.
type Setting struct {
	// Name, unless it is set, is made of the resource's name and the Part, or else the input's path.
	Name, Part           string
	Description, Default string
	Secret, Required     bool
	// URL tells that the value starts with a scheme.
	URL bool
	// List tells that the input is a list, and the setting its entries with commas between them.
	List bool
}

// Note adds to the Notes.
func (r *Resource) Note(format string, arguments ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, arguments...))
}

// Withhold makes a secret setting of an input that a new object needs and an import does not bring.
func (r *Resource) Withhold(path ...string) {
	r.GiveOnlyToNew(Setting{Secret: true}, path...)
}

// GiveOnlyToNew sets an input that is CreateOnly. The objects on its path must be there already.
func (r *Resource) GiveOnlyToNew(value Value, path ...string) {
	fields, last := r.Inputs, len(path)-1
	for _, name := range path[:last] {
		fields, _ = fields[name].(Fields)
	}
	fields[path[last]] = value
	r.CreateOnly = append(r.CreateOnly, path)
}

// Edit replaces each value that holds no other, at any depth, in a fixed order.
func Edit(value Value, edit func(Value) Value) Value {
	switch value := value.(type) {
	case List:
		for i, element := range value {
			value[i] = Edit(element, edit)
		}
	case Blocks:
		Edit(List(value), edit)
	case Fields:
		Edit(Map(value), edit)
	case Map:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = Edit(value[key], edit)
		}
	default:
		return edit(value)
	}
	return value
}

// Text is a top-level string as the server has it, or empty if there is none.
func (f Fields) Text(name string) string { return textOf(f[name]) }

// Texts is Text for a list.
func (f Fields) Texts(name string) (texts []string) {
	list, _ := f[name].(List)
	for _, element := range list {
		texts = append(texts, textOf(element))
	}
	return texts
}

func textOf(value Value) string {
	switch value := value.(type) {
	case string:
		return value
	case Link:
		return value.Text
	case File:
		return value.Text
	}
	return ""
}

// ListOf makes a List of any one type of Value.
func ListOf[T any](values []T) List {
	list := make(List, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

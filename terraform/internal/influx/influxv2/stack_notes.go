package influxv2

import (
	"encoding/json"
	"slices"
	"strings"
)

// StackNotes say what the server has no field for. It deletes every object that a stack holds along with the stack,
// and has no call that takes one out, so an object that stacks share is held by one of them and only noted by the rest.
//
// The notes travel as the source of a template, which the server stores with the stack whatever the credentials.
type StackNotes struct {
	// Borrowed are the objects that the stack uses although its template did not make them.
	Borrowed []StackObject `json:"borrowed,omitempty"`
	// Kept are the keys of the objects that it holds only for those who borrow them.
	Kept []string `json:"kept,omitempty"`
	// Retired marks a stack that was deleted, but whose record had to stay.
	Retired bool `json:"retired,omitempty"`
	// Name and Description are those of a stack whose own the credentials may not set.
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
}

const notesPrefix = "pulumi-influxdb "

// sources is empty if there is nothing to note. The server refuses a source that it cannot unescape as a URL.
func (n StackNotes) sources() []string {
	text, _ := json.Marshal(n) // Plain data always encodes.
	if string(text) == "{}" {
		return nil
	}
	return []string{notesPrefix + strings.ReplaceAll(string(text), "%", `\u0025`)}
}

// Notes are empty for a stack that something else applied last.
func (s Stack) Notes() (notes StackNotes) {
	for _, source := range s.Current().Sources {
		if text, ours := strings.CutPrefix(source, notesPrefix); ours {
			_ = json.Unmarshal([]byte(text), &notes) // Only sources wrote it.
		}
	}
	return notes
}

// Title is the stack's name and description, wherever they are stored.
func (s Stack) Title() StackBody {
	if notes := s.Notes(); s.Current().Name == "" && notes.Name != "" {
		return StackBody{Name: notes.Name, Description: notes.Description}
	}
	return StackBody{Name: s.Current().Name, Description: s.Current().Description}
}

// Used lists the objects of the stack's template, whoever holds them.
func (s Stack) Used() []StackObject {
	notes := s.Notes()
	own := slices.DeleteFunc(slices.Clone(s.Current().Objects), func(o StackObject) bool { return slices.Contains(notes.Kept, o.Key()) })
	return append(own, notes.Borrowed...)
}

// Uses tells whether the object is among those Used.
func (s Stack) Uses(o StackObject) bool { return slices.ContainsFunc(s.Used(), o.Is) }

// Holds tells whether the server would delete the object with the stack.
func (s Stack) Holds(o StackObject) bool { return slices.ContainsFunc(s.Current().Objects, o.Is) }

// ObjectIDs gives the ID of each object that the stack uses, by its key.
func (s Stack) ObjectIDs() map[string]string {
	ids := map[string]string{}
	for _, object := range s.Used() {
		ids[object.Key()] = object.ID
	}
	return ids
}

package rules

import (
	"strings"
	"time"
)

// Object names one thing on a server.
type Object struct {
	// Kind is a type name without the provider's prefix, such as "bucket".
	Kind, ID string
}

// Profile is one version of an object, reduced to what rules go by.
type Profile struct {
	Object
	// Subject names it in a message. Name is its attribute `name`.
	Subject, Name string
	// Key is empty if the kind has none.
	Key []string
	// Org is the ID of the organization that contains it, or is empty.
	Org   string
	Links []Link
	// DeletesWith are the objects of other kinds that go with it, although they do not name it.
	DeletesWith []Object
	// CreatesWith are those that the server makes with it.
	CreatesWith []Object
	// Tokens are the plain tokens that a rotating one holds.
	Tokens    []Object
	Retention Retention
	// PartOf is set for a store whose consumers name only that other one, as a table's name its database.
	PartOf Object
	// Inactive marks a credential that is switched off.
	Inactive bool

	// Permits is set for a credential, and lists what it may do, each to follow "could": write bucket ID.
	Permits func() []string
	// HeldKeys, if set, are the keys of the objects of other kinds that it makes.
	HeldKeys func() []Keyed
	// Uses, if set, finds the objects that its scripts name.
	Uses func() []Use
	// MinRetention, if set, says why a store that it names must keep points for longer.
	MinRetention func(store Link, retention time.Duration) error
}

// Retention is how long a store keeps points: for the Duration, or as long as its Parent does if that is set.
type Retention struct {
	Duration time.Duration
	Parent   Object
}

// Ref says that an attribute, a string or a collection of them, names objects of another kind.
type Ref struct {
	// Attribute is filled in from the table of attributes.
	Attribute string
	Kind      string
	// Under names the attributes that complete the other object's key, outermost first.
	Under []string
	// Within tells that deleting the other object deletes this one.
	Within bool
	// Pins tells that the other object must not be deleted while this one names it.
	Pins bool
	// DefaultOrg tells that the provider's `org` stands in for the attribute, which must be optional and computed.
	DefaultOrg bool
	// Unchecked tells that the server cannot say whether the other object exists.
	Unchecked bool
	// SameOrg tells that the object cannot work with one of another organization. Otherwise that draws a warning.
	SameOrg bool
	// Optional tells that the object works as well without the other.
	Optional bool
}

// Link is one object that an attribute names.
type Link struct {
	Ref
	Target Object
}

// LinkTo is a link that lies deeper in an attribute's value.
func LinkTo(attribute, kind, id string) Link {
	return Link{Ref{Attribute: attribute, Kind: kind}, Object{Kind: kind, ID: id}}
}

// Use is one object that a script names, by its ID or by the last part of its key. Unlike a link, it need not exist.
type Use struct {
	Kind, ID, Name string
	// In is the ID or the name of what contains it, or is empty for anything.
	In string
}

// Parents are the objects whose deletion takes this one along, outermost first.
func (p Profile) Parents() []Object {
	var parents []Object
	for _, link := range p.Links {
		if link.Within {
			parents = append(parents, link.Target)
		}
	}
	return parents
}

// SubjectWithID is Subject for a message whose remedy takes the ID.
func (p Profile) SubjectWithID() string {
	if p.ID == p.Name || strings.HasSuffix(p.Subject, p.ID+")") {
		return p.Subject
	}
	return p.Subject + " (ID " + p.ID + ")"
}

// KeyName is the last part of the key, which is the object's own name. It is empty without a key.
func (p Profile) KeyName() string {
	if len(p.Key) == 0 {
		return ""
	}
	return p.Key[len(p.Key)-1]
}

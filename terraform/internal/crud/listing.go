package crud

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Listing collects what a Spec's List finds.
type Listing[M any] struct {
	filter map[string]string
	blank  M
	items  []*Item[M]
	gaps   []string
}

// Item is one listed object.
type Item[M any] struct {
	// Model starts with every attribute null, and is filled as Read fills it on import.
	Model M
	// Name is what people call the object.
	Name string
	// Skip, if set, says why the object must not be adopted, such as "system bucket". Lookups still return it.
	Skip string
}

// Filter is the wanted value of a string attribute, or empty for any. List may use it to ask the server for less; what
// does not match is dropped afterwards in any case.
func (l *Listing[M]) Filter(attribute string) string { return l.filter[attribute] }

// Add appends an object for the caller to fill in.
func (l *Listing[M]) Add(name string) *Item[M] {
	item := &Item[M]{Model: l.blank, Name: name}
	l.items = append(l.items, item)
	return item
}

// Incomplete records why objects may be missing from the listing.
func (l *Listing[M]) Incomplete(reason string) { l.gaps = append(l.gaps, reason) }

// found is a listed object that matches the filter.
type found struct {
	fields
	name, skip string
}

func (k *kind[C, M]) list(ctx context.Context, connection *Connection, filter map[string]string) (matches []found, gaps []string, err error) {
	gaps, err = k.each(ctx, connection, filter, func(match found) { matches = append(matches, match) })
	return matches, gaps, err
}

// each hands over one object at a time, since its encoded form is many times the size of its model.
func (k *kind[C, M]) each(ctx context.Context, connection *Connection, filter map[string]string, visit func(found)) (gaps []string, err error) {
	listing := &Listing[M]{filter: filter}
	if listing.blank, err = k.decode(ctx, nil); err != nil {
		return nil, err
	}
	if err := k.withClient(ctx, connection, func(client C) error { return k.List(ctx, client, listing) }); err != nil {
		return nil, err
	}
	for i, item := range listing.items {
		object, err := k.encode(ctx, item.Model)
		if err != nil {
			return nil, err
		}
		if listing.items[i] = nil; object.matches(filter) {
			visit(found{object, item.Name, item.Skip})
		}
	}
	return listing.gaps, nil
}

func (f fields) matches(filter map[string]string) bool {
	for name, wanted := range filter {
		if f.text(name) != wanted {
			return false
		}
	}
	return true
}

// filterOf is the arguments that a configuration sets.
func filterOf(config tftypes.Value) map[string]string {
	arguments, filter := fieldsOf(config), map[string]string{}
	for name, value := range arguments {
		if !value.IsNull() {
			filter[name] = arguments.text(name)
		}
	}
	return filter
}

func (k *kind[C, M]) warnOfGaps(ctx context.Context, gaps []string) {
	for _, gap := range gaps {
		Warn(ctx, "The list of `"+k.TypeName()+"` may be incomplete", "%s.", gap)
	}
}

func (k *kind[C, M]) readByID(ctx context.Context, connection *Connection, id string) (fields, error) {
	m, err := k.decode(ctx, textFields(map[string]string{"id": id}))
	if err == nil {
		err = k.withClient(ctx, connection, func(client C) error { return k.Read(ctx, client, &m) })
	}
	if err != nil {
		return nil, err
	}
	return k.settled(ctx, m)
}

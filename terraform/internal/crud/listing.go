package crud

import "context"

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
	listing := &Listing[M]{filter: filter}
	if listing.blank, err = k.decode(ctx, nil); err != nil {
		return nil, nil, err
	}
	if err := k.withClient(ctx, connection, func(client C) error { return k.List(ctx, client, listing) }); err != nil {
		return nil, nil, err
	}
	for _, item := range listing.items {
		object, err := k.encode(ctx, item.Model)
		if err != nil {
			return nil, nil, err
		}
		if object.matches(filter) {
			matches = append(matches, found{object, item.Name, item.Skip})
		}
	}
	return matches, listing.gaps, nil
}

func (f fields) matches(filter map[string]string) bool {
	for name, wanted := range filter {
		if f.text(name) != wanted {
			return false
		}
	}
	return true
}

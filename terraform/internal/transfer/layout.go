package transfer

import (
	"cmp"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A layout says under which names a measurement goes into the target. Whatever it does not list goes as it is.
type layout struct {
	tags   map[string]string
	fields map[typedName]fate
	// skipsUnwritable leaves out what no line can carry. Otherwise that counts as missing.
	skipsUnwritable bool
	// skipsExpired leaves out what the target's retention would not keep.
	skipsExpired bool
	// holds are those of its measurement.
	holds []Hold
}

type typedName struct {
	name      string
	fieldType scan.Type
}

// A fate is a field's name and type in the target. The zero one leaves it out.
type fate struct {
	typedName
	// aside is its name at the times when another type has the field. If that is empty, it is then left out.
	aside       string
	asideDuring []scan.Range
}

func (l *layout) fateOf(field typedName) fate {
	chosen, found := l.fields[field]
	if found {
		return chosen
	}
	return fate{typedName: field}
}

// inTarget renames tags in place.
func (l *layout) inTarget(tags []scan.Tag) {
	if len(l.tags) == 0 {
		return
	}
	for i, tag := range tags {
		tags[i].Key = cmp.Or(l.tags[tag.Key], tag.Key)
	}
	slices.SortFunc(tags, func(a, b scan.Tag) int { return cmp.Compare(a.Key, b.Key) })
}

func (l *layout) sliceInTarget(slice scan.Slice) scan.Slice {
	slice.Tags = slices.Clone(slice.Tags)
	for i, tag := range slice.Tags {
		slice.Tags[i].Key = cmp.Or(l.tags[tag.Key], tag.Key)
	}
	return slice
}

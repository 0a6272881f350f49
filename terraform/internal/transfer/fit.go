package transfer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A fitting works out a measurement's layout in the target, and what stands in its way. It makes no request.
type fitting struct {
	Choices
	measurement string
	target      *store
	source      *survey
	// held are the target's columns. heldSpans says when its fields have which type, where shards may differ.
	held      scan.Columns
	heldSpans map[string][]scan.FieldCount

	layout    layout
	obstacles []Obstacle
	// taken has each name of the measurement on either side, and the new ones.
	taken map[string]bool
}

func (f *fitting) refuse(remedy, format string, arguments ...any) {
	f.obstacles = append(f.obstacles, Obstacle{f.measurement, fmt.Sprintf(format, arguments...), remedy})
}

const skipMeasurement = "--skip-measurement leaves the whole measurement out"

func (f *fitting) fit() {
	f.layout = layout{
		tags: map[string]string{}, fields: map[typedName]fate{},
		skipsUnwritable: f.Unwritable == Skip, skipsExpired: f.Expired == Skip,
	}
	fields := f.source.fields()
	f.taken = maps.Clone(f.source.tagKeys)
	for name := range fields {
		f.taken[name] = true
	}
	f.fitSpelling(fields)
	for _, key := range slices.Sorted(maps.Keys(f.source.tagKeys)) {
		f.fitTag(key)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f.fitField(name, fields[name])
	}
}

func (f *fitting) fitSpelling(fields map[string][]scan.FieldCount) {
	const remedy = "--unwritable skip leaves those points out"
	dialect := f.target.dialect
	if f.Unwritable == Skip {
		return
	}
	if !dialect.SpellsMeasurement(f.measurement) {
		f.refuse(remedy, "the target's line protocol cannot express the measurement's name")
	}
	if tag := f.source.unspellable; tag != nil {
		f.refuse(remedy, "the target's line protocol cannot express the tag %q=%q", tag.Key, tag.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !dialect.SpellsField(name) {
			f.refuse(remedy, "the target's line protocol cannot express the field %q", name)
		}
	}
}

// newName refuses a name that the source has too, since the two would overwrite each other.
func (f *fitting) newName(name, suffix string) string {
	renamed := name + "_" + suffix
	if f.taken[renamed] {
		f.refuse(skipMeasurement, "%q cannot become %q, since that name is in use too", name, renamed)
	}
	f.taken[renamed] = true
	return renamed
}

// fitTag never leaves a tag out, which would merge series.
func (f *fitting) fitTag(key string) {
	var problem string
	switch {
	case slices.Contains(f.target.reservedTags, key):
		problem = "the target reserves the name of the tag %q"
	case f.target.shard == 0 && len(f.held.Fields[key]) > 0:
		problem = "the tag %q is a field in the target"
	default:
		return
	}
	if f.NameClash == Rename {
		f.layout.tags[key] = f.newName(key, "tag")
		return
	}
	f.refuse(fmt.Sprintf("--name-clash rename copies it as %q, and %s", key+"_tag", skipMeasurement), problem, key)
}

func (f *fitting) fitField(name string, counts []scan.FieldCount) {
	inTarget := f.fieldName(name)
	types := map[scan.Type]scan.Type{}
	var carried []scan.FieldCount
	for _, count := range counts {
		if _, known := types[count.Type]; !known && inTarget != "" {
			types[count.Type] = f.fieldType(name, count.Type)
		}
		count.Type = types[count.Type]
		if count.Type != 0 {
			carried = append(carried, count)
		}
	}
	fates := f.fitTypes(inTarget, carried)
	for _, count := range counts {
		f.layout.fields[typedName{name, count.Type}] = fates[types[count.Type]]
	}
}

// fieldName is empty for a field that is left out.
func (f *fitting) fieldName(name string) string {
	isTag := f.source.tagKeys[name] && f.layout.tags[name] == ""
	var problem string
	switch {
	case slices.Contains(f.target.reservedFields, name):
		problem = "the target reserves the name of the field %q"
	case f.target.shard == 0 && isTag:
		problem = "%q is both a tag and a field, and a column of the target is one or the other"
	case slices.Contains(f.held.Tags, name):
		problem = "the field %q is a tag in the target"
	default:
		return name
	}
	switch f.NameClash {
	case Rename:
		return f.newName(name, "field")
	case Skip:
		return ""
	}
	f.refuse(fmt.Sprintf("--name-clash rename copies the field as %q, and --name-clash skip leaves it out",
		name+"_field"), problem, name)
	return name
}

// fieldType is zero for values that are left out.
func (f *fitting) fieldType(name string, own scan.Type) scan.Type {
	switch {
	case own != scan.Unsigned || !f.target.lacksUnsigned:
		return own
	case f.Unsigned == AsInteger:
		return scan.Integer
	case f.Unsigned == Skip:
		return 0
	}
	f.refuse("--unsigned integer copies them as integers, and --unsigned skip leaves them out",
		"the field %q has unsigned integers, which InfluxDB 1 does not store", name)
	return own
}

// columns counts those that the target's table will have, without the time.
func (f *fitting) columns() (tags, fields int64) {
	tagNames, fieldNames := map[string]bool{}, map[string]bool{}
	for _, key := range f.held.Tags {
		tagNames[key] = true
	}
	for key := range f.source.tagKeys {
		tagNames[cmp.Or(f.layout.tags[key], key)] = true
	}
	for name := range f.held.Fields {
		fieldNames[name] = true
	}
	for _, chosen := range f.layout.fields {
		fieldNames[chosen.name], fieldNames[chosen.aside] = true, true
	}
	delete(fieldNames, "")
	return int64(len(tagNames)), int64(len(fieldNames))
}

package transfer

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A block holds one slice of the source in memory, under the target's names. It is the scan.Sink that fills it.
type block struct {
	measurement string
	layout      *layout
	dialect     lineprotocol.Dialect
	// room is how many more bytes it may take.
	room int64

	cells []cell
	// series are the starts of lines. fields are the names in the target, and texts the values of strings.
	series, fields dictionary
	texts          []string
	// unwritable has the series and the fields that no line can carry.
	unwritableSeries, unwritableFields map[uint32]bool
	// starts has the position of each series' first cell, and the end of the last, once the block is sorted.
	starts []int

	// read counts all that the source gave, and skipped what the layout leaves out of that.
	read, skipped int64

	current uint32
	fates   map[typedName]fieldFate
	tags    []scan.Tag
	key     []byte
}

// A cell is one value. A string's bits are its position among the block's texts.
type cell struct {
	at        int64
	bits      uint64
	series    uint32
	field     uint16
	valueType scan.Type
	state     state
}

// A state is what the target has in a cell's place.
type state uint8

const (
	missing state = iota
	present
	changed
)

type fieldFate struct {
	id uint16
	// valueType is zero for a field that is left out.
	valueType scan.Type
	held      []heldTimes
	// aside takes its place at the times of asideDuring.
	aside       *fieldFate
	asideDuring []scan.Range
}

// These are the bytes that a block counts for each thing, beside its text.
const (
	cellBytes   = 24
	seriesBytes = seriesCost * cellBytes / 2
	textBytes   = 16
)

var errFull = errors.New("the values that share one time and one set of tags do not fit in memory")

// dictionary numbers names in the order in which they come.
type dictionary struct {
	names []string
	ids   map[string]uint32
}

func (d *dictionary) add(name string) uint32 {
	if d.ids == nil {
		d.ids = map[string]uint32{}
	}
	id, known := d.ids[name]
	if !known {
		id = uint32(len(d.names))
		d.names, d.ids[name] = append(d.names, name), id
	}
	return id
}

// reset keeps the memory of the cells.
func (b *block) reset(m *measurement, room int64) {
	*b = block{
		measurement: m.name, layout: &m.layout, dialect: m.pair.target.dialect, room: room, cells: b.cells[:0],
		unwritableSeries: map[uint32]bool{}, unwritableFields: map[uint32]bool{}, fates: map[typedName]fieldFate{},
	}
}

func (b *block) Series(tags []scan.Tag) error {
	b.tags = append(b.tags[:0], tags...)
	b.layout.inTarget(b.tags)
	b.key = b.dialect.AppendSeries(b.key[:0], b.measurement, b.tags)
	id, known := b.series.ids[string(b.key)]
	if !known {
		id = b.series.add(string(b.key))
		unspellable := func(tag scan.Tag) bool { return !spellsTag(b.dialect, tag) }
		if slices.ContainsFunc(b.tags, unspellable) || !b.dialect.SpellsMeasurement(b.measurement) {
			b.unwritableSeries[id] = true
		}
		b.room -= seriesBytes + int64(len(b.key))
	}
	b.current = id
	return nil
}

func (b *block) Value(field string, at int64, value scan.Value) error {
	if b.room <= 0 || len(b.fields.names) > math.MaxUint16 {
		return errFull
	}
	b.read++
	chosen, known := b.fates[typedName{field, value.Type}]
	if !known {
		chosen = b.admit(typedName{field, value.Type})
	}
	if slices.ContainsFunc(chosen.asideDuring, func(r scan.Range) bool { return r == scan.Always || r.Holds(at) }) {
		chosen = *chosen.aside
	}
	c := cell{at: at, bits: value.Bits, series: b.current, field: chosen.id, valueType: chosen.valueType}
	if chosen.valueType == scan.Integer && value.Type == scan.Unsigned && value.Bits > math.MaxInt64 {
		c.valueType = scan.Unsigned
	}
	if c.valueType == scan.String {
		c.bits = uint64(len(b.texts))
		b.texts = append(b.texts, value.Text)
		b.room -= textBytes + int64(len(value.Text))
	}
	if c.valueType == 0 || isHeld(at, chosen.held) {
		b.skipped++
		return nil
	}
	b.cells = append(b.cells, c)
	b.room -= cellBytes
	return nil
}

func (b *block) admit(field typedName) fieldFate {
	fate := b.layout.fateOf(field)
	under := func(name string) fieldFate {
		if name == "" {
			return fieldFate{}
		}
		id := b.fields.add(name)
		if !b.dialect.SpellsField(name) {
			b.unwritableFields[id] = true
		}
		return fieldFate{id: uint16(id), valueType: fate.fieldType, held: b.layout.heldTimesOf(field.name)}
	}
	chosen := under(fate.name)
	chosen.aside, chosen.asideDuring = new(under(fate.aside)), fate.asideDuring
	b.fates[field] = chosen
	return chosen
}

func compareCells(a, b cell) int {
	if a.series != b.series {
		return cmp.Compare(a.series, b.series)
	}
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Compare(a.field, b.field)
}

// sort brings the values of each point together. InfluxQL mostly gives them so.
func (b *block) sort() {
	if !slices.IsSortedFunc(b.cells, compareCells) {
		slices.SortFunc(b.cells, compareCells)
	}
	b.starts = make([]int, len(b.series.names)+1)
	for _, c := range b.cells {
		b.starts[c.series+1]++
	}
	for i := range b.series.names {
		b.starts[i+1] += b.starts[i]
	}
}

func (b *block) value(c cell) scan.Value {
	if c.valueType == scan.String {
		return scan.StringValue(b.texts[c.bits])
	}
	return scan.Value{Type: c.valueType, Bits: c.bits}
}

func samePoint(a, b cell) bool { return a.series == b.series && a.at == b.at }

func (b *block) points() (count int64) {
	for i, c := range b.cells {
		if i == 0 || !samePoint(b.cells[i-1], c) {
			count++
		}
	}
	return count
}

// span ends with Always, which stands for the few times beyond it that InfluxDB 3 takes.
func (b *block) span() scan.Range {
	span := scan.Never
	for _, c := range b.cells {
		span = span.With(scan.At(min(max(c.at, scan.Always.First), scan.Always.Last)))
	}
	return span
}

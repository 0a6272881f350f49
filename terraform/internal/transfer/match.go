package transfer

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A matcher is the scan.Sink that takes the target's values, and sets the state of a block's cells. It keeps none of
// them, so the target may hold any number more.
type matcher struct {
	block *block
	// cells are those of the present series, and next is where its next value is likely to be.
	cells []cell
	next  int
	key   []byte
	// oldest is the oldest cell that has changed, and found is the target's value there.
	oldest *cell
	found  scan.Value
}

func newMatcher(b *block) *matcher {
	for i := range b.cells {
		b.cells[i].state = missing
	}
	return &matcher{block: b}
}

func (m *matcher) Series(tags []scan.Tag) error {
	b := m.block
	m.key = b.dialect.AppendSeries(m.key[:0], b.measurement, tags)
	id, known := b.series.ids[string(m.key)]
	m.cells = nil
	if known {
		m.cells = b.cells[b.starts[id]:b.starts[id+1]]
	}
	return nil
}

func (m *matcher) Value(field string, at int64, value scan.Value) error {
	id, known := m.block.fields.ids[field]
	if !known || len(m.cells) == 0 {
		return nil
	}
	wanted := cell{series: m.cells[0].series, at: at, field: uint16(id)}
	position, found := m.next, m.next < len(m.cells) && compareCells(m.cells[m.next], wanted) == 0
	if !found {
		position, found = slices.BinarySearchFunc(m.cells, wanted, compareCells)
	}
	if !found {
		return nil
	}
	m.next = position + 1
	c := &m.cells[position]
	if m.block.value(*c) == value {
		c.state = present
		return nil
	}
	c.state = changed
	if m.oldest == nil || older(*c, *m.oldest) {
		m.oldest, m.found = c, value
	}
	return nil
}

// older settles ties, so that the same cell is the oldest in whatever order they come.
func older(a, b cell) bool { return a.at < b.at || a.at == b.at && compareCells(a, b) < 0 }

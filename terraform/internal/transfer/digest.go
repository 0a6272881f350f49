package transfer

import (
	"hash/maphash"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A digest stands for a set of values, each with its series, field, time and type, in whatever order they come. It
// lets the proof do without reading the source again. The hash is keyed anew in each run, so two sets that differ have
// one digest by a chance of 2^-64, whatever they hold.
type digest struct {
	values int64
	hash   uint64
}

var digestKey = maphash.MakeSeed()

func hashOf(text string) uint64 { return maphash.String(digestKey, text) }

func (d *digest) add(series, field uint64, at int64, value scan.Value) {
	if value.Type == scan.String {
		value.Bits = hashOf(value.Text)
	}
	d.values++
	d.hash += maphash.Comparable(digestKey, [5]uint64{series, field, uint64(at), uint64(value.Type), value.Bits})
}

func (b *block) digest() (d digest) {
	hashes := func(names []string) (all []uint64) {
		for _, name := range names {
			all = append(all, hashOf(name))
		}
		return all
	}
	series, fields := hashes(b.series.names), hashes(b.fields.names)
	for _, c := range b.cells {
		d.add(series[c.series], fields[c.field], c.at, b.value(c))
	}
	return d
}

// A digester is the scan.Sink that digests the target's values.
type digester struct {
	digest
	measurement string
	dialect     lineprotocol.Dialect
	series      uint64
	key         []byte
}

func (d *digester) Series(tags []scan.Tag) error {
	d.key = d.dialect.AppendSeries(d.key[:0], d.measurement, tags)
	d.series = maphash.Bytes(digestKey, d.key)
	return nil
}

func (d *digester) Value(field string, at int64, value scan.Value) error {
	d.add(d.series, hashOf(field), at, value)
	return nil
}

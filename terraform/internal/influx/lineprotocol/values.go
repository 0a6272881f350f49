package lineprotocol

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// AppendSeries appends the start of a line, up to the space before its fields.
func (d Dialect) AppendSeries(line []byte, measurement string, tags []scan.Tag) []byte {
	line = append(line, d.Measurement(measurement)...)
	for _, tag := range tags {
		line = append(append(line, ','), d.Key(tag.Key)...)
		line = append(append(line, '='), d.Key(tag.Value)...)
	}
	return line
}

// Measurement is a measurement's name as a line has it.
func (d Dialect) Measurement(name string) string { return d.measurement.Replace(name) }

// Key is a tag's or a field's name as a line has it.
func (d Dialect) Key(name string) string { return d.key.Replace(name) }

// AppendValue appends the shortest literal that reads back as the same value and type.
func AppendValue(line []byte, value scan.Value) []byte {
	switch value.Type {
	case scan.Float:
		return strconv.AppendFloat(line, math.Float64frombits(value.Bits), 'g', -1, 64)
	case scan.Integer:
		return append(strconv.AppendInt(line, int64(value.Bits), 10), 'i')
	case scan.Unsigned:
		return append(strconv.AppendUint(line, value.Bits, 10), 'u')
	case scan.Boolean:
		return strconv.AppendBool(line, value.Bits == 1)
	}
	return append(append(append(line, '"'), inString.Replace(value.Text)...), '"')
}

// Spells tells whether a line can carry a tag's name or value. One that cannot would be refused, or stored as another.
func (d Dialect) Spells(name string) bool {
	return name != "" && !strings.HasSuffix(name, `\`) && !strings.ContainsAny(name, d.unspellable) && d.SpellsText(name)
}

// SpellsMeasurement is Spells for the start of a line, where # begins a comment and white space is passed over.
func (d Dialect) SpellsMeasurement(name string) bool {
	return d.SpellsField(name) && !strings.ContainsAny(name[:1], "#\t\x00")
}

// SpellsField is Spells for a field's name.
func (d Dialect) SpellsField(name string) bool {
	for _, pair := range d.misread {
		if strings.Contains(name, pair) {
			return false
		}
	}
	return d.Spells(name)
}

// SpellsText tells whether a line can carry a string.
func (d Dialect) SpellsText(text string) bool { return !d.onlyUTF8 || utf8.ValidString(text) }

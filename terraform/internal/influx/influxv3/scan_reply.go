package influxv3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A rowSink takes one row of a tableQuery: its tags, and a cell for each of the other columns.
type rowSink func(tags []scan.Tag, cells []scan.Value) error

// columnLabel has a character that no column of a table can have, so that GROUP BY cannot mistake one for the other.
func columnLabel(position int) string { return strconv.Itoa(position) + `\` }

// readRows decodes a JSON array without holding it. Unlike JSON lines, that shows where the reply was cut short.
func readRows(body io.Reader, q tableQuery, into rowSink) error {
	var types []scan.Type
	for range q.tags {
		types = append(types, scan.String)
	}
	for _, column := range q.columns {
		types = append(types, column.valueType)
	}
	rows := rowReader{jsontext.NewDecoder(body, jsontext.AllowDuplicateNames(true)), types}
	cells := make([]scan.Value, len(types))
	var tags []scan.Tag
	err := rows.expect('[')
	for err == nil && rows.PeekKind() != ']' {
		err = rows.read(cells)
		if err != nil {
			break
		}
		tags = tags[:0]
		for i, key := range q.tags {
			if cells[i].Text != "" {
				tags = append(tags, scan.Tag{Key: key, Value: cells[i].Text})
			}
		}
		if err := into(tags, cells[len(q.tags):]); err != nil {
			return err
		}
	}
	if err != nil {
		return influx.CutShort(err)
	}
	return nil
}

type rowReader struct {
	*jsontext.Decoder
	types []scan.Type
}

func (r rowReader) expect(kind jsontext.Kind) error {
	token, err := r.ReadToken()
	if err == nil && token.Kind() != kind {
		return errors.New("it is not a list of rows")
	}
	return err
}

// read leaves a cell zero where the row has a null, which the server leaves out.
func (r rowReader) read(cells []scan.Value) error {
	clear(cells)
	if err := r.expect('{'); err != nil {
		return err
	}
	for r.PeekKind() != '}' {
		label, err := r.ReadValue()
		if err != nil {
			return err
		}
		position, err := strconv.Atoi(string(bytes.Trim(label, `"\`)))
		if err != nil || position < 0 || position >= len(cells) {
			return errors.New("it has a column that was not asked for")
		}
		cells[position], err = r.value(r.types[position])
		if err != nil {
			return err
		}
	}
	return r.expect('}')
}

func (r rowReader) value(valueType scan.Type) (scan.Value, error) {
	token, err := r.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return scan.Value{}, err
	case valueType == scan.String && kind == '"':
		return scan.StringValue(token.String()), nil
	case valueType == scan.Boolean && (kind == 't' || kind == 'f'):
		return scan.BooleanValue(token.Bool()), nil
	case valueType == scan.Float && kind == '0':
		number, err := token.Float()
		return scan.FloatValue(number), err
	case valueType == scan.Integer && kind == '0':
		number, err := token.Int()
		return scan.IntegerValue(number), err
	case valueType == scan.Unsigned && kind == '0':
		number, err := token.Uint()
		return scan.UnsignedValue(number), err
	}
	return scan.Value{}, fmt.Errorf("it has a value that is not of the type %s", valueType)
}

package influxv2

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A fluxTable holds the values of one field in one series.
type fluxTable struct {
	field string
	tags  []scan.Tag
}

// key tells the tables of a measurement apart.
func (t fluxTable) key() string { return fmt.Sprintf("%q%q", t.field, t.tags) }

// A tableSink takes a query's one result. The time is zero where a table has none.
type tableSink struct {
	table func(fluxTable) error
	row   func(at int64, value scan.Value) error
}

// tableHead says where the columns of the following tables are. The first three are the server's own, and go by
// position, since a tag may be called "result" or "table" too.
type tableHead struct {
	names, kinds       []string
	time, value, field int
}

const ownColumns = 3

func newTableHead(kinds, names []string) *tableHead {
	position := func(name string) int {
		at := slices.Index(names[min(ownColumns, len(names)):], name)
		if at < 0 {
			return 0
		}
		return ownColumns + at
	}
	return &tableHead{slices.Clone(names), kinds, position("_time"), position("_value"), position("_field")}
}

func (h *tableHead) table(cells []string) fluxTable {
	table := fluxTable{field: cells[h.field]}
	for i := ownColumns; i < len(cells); i++ {
		if !slices.Contains(reservedColumns, h.names[i]) && cells[i] != "" {
			table.tags = append(table.tags, scan.Tag{Key: h.names[i], Value: cells[i]})
		}
	}
	slices.SortFunc(table.tags, func(a, b scan.Tag) int { return strings.Compare(a.Key, b.Key) })
	return table
}

// reservedColumns are those that Flux adds to a series' tags.
var reservedColumns = []string{"_start", "_stop", "_time", "_value", "_field", "_measurement"}

// ShowsTag tells whether Flux gives a tag as it is stored.
func ShowsTag(tag scan.Tag) bool {
	return !slices.Contains(reservedColumns, tag.Key) && !strings.Contains(tag.Key+tag.Value, "\r")
}

func (h *tableHead) row(cells []string) (at int64, value scan.Value, err error) {
	if h.time != 0 {
		moment, err := time.Parse(time.RFC3339Nano, cells[h.time])
		if err != nil {
			return 0, value, err
		}
		at = moment.UnixNano()
	}
	switch text := cells[h.value]; h.kinds[h.value] {
	case "double":
		number, err := strconv.ParseFloat(text, 64)
		return at, scan.FloatValue(number), err
	case "long":
		number, err := strconv.ParseInt(text, 10, 64)
		return at, scan.IntegerValue(number), err
	case "unsignedLong":
		number, err := strconv.ParseUint(text, 10, 64)
		return at, scan.UnsignedValue(number), err
	case "boolean":
		truth, err := strconv.ParseBool(text)
		return at, scan.BooleanValue(truth), err
	case "string":
		return at, scan.StringValue(strings.Clone(text)), nil
	}
	return at, value, errors.New("a table has no values")
}

func readTables(body io.Reader, into tableSink) error {
	const bufferBytes = 64 << 10
	var end ending
	reader := csv.NewReader(bufio.NewReaderSize(io.TeeReader(body, &end), bufferBytes))
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	var kinds []string
	var head *tableHead
	number := ""
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && end.isBlankLine():
			return nil
		case err != nil:
			return influx.CutShort(err)
		case cells[0] == "#datatype":
			kinds, head, number = slices.Clone(cells), nil, ""
			continue
		case len(cells) != len(kinds) || len(cells) < ownColumns:
			return influx.CutShort(csv.ErrFieldCount)
		case head == nil:
			head = newTableHead(kinds, cells)
			continue
		case isErrorTable(head.names):
			return lateFailure(strings.TrimSpace(strings.Join(cells, " ")))
		case cells[2] != number && into.table != nil:
			number = cells[2]
			err = into.table(head.table(cells))
		}
		if err != nil {
			return err
		}
		at, value, err := head.row(cells)
		if err != nil {
			return influx.CutShort(err)
		}
		if err := into.row(at, value); err != nil {
			return err
		}
	}
}

// ending keeps the last bytes of a reply, because a result ends with a blank line, which the CSV reader passes over.
type ending []byte

const blankLine = "\r\n\r\n"

func (e *ending) Write(more []byte) (int, error) {
	last := func(text []byte) []byte { return text[max(0, len(text)-len(blankLine)):] }
	*e = last(append(*e, last(more)...))
	return len(more), nil
}

func (e *ending) isBlankLine() bool {
	return string(*e) == "\r\n" || bytes.Equal(*e, []byte(blankLine))
}

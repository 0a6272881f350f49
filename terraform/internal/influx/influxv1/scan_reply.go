package influxv1

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A rowSink takes a statement's answer. Each chunk names its series anew, and then has rows.
type rowSink struct {
	series func(name string, tags []scan.Tag) error
	row    func(cells []scan.Value) error
	// lacks, if set, hears of each tag key that the measurement has and the series has not.
	lacks func(key string)
}

// chunkReader decodes a chunked reply in MessagePack without holding any of it. The server writes a series' name and
// tags before its rows, and marks every chunk but the last as partial.
type chunkReader struct {
	*msgpack.Decoder
	into  rowSink
	cells []scan.Value
	tags  []scan.Tag
	ended bool
	// stop is an error of the server's or of the sink's, as opposed to the decoder's.
	stop error
}

func readChunks(body io.Reader, into rowSink) error {
	const bufferBytes = 64 << 10
	buffered := bufio.NewReaderSize(body, bufferBytes)
	r := &chunkReader{Decoder: msgpack.NewDecoder(buffered), into: into}
	for {
		_, err := buffered.Peek(1)
		if errors.Is(err, io.EOF) && r.ended {
			return nil
		}
		err = r.eachKey(r.chunkKey)
		if r.stop != nil {
			return r.stop
		}
		if err != nil {
			return influx.CutShort(err)
		}
	}
}

func (r *chunkReader) eachKey(read func(key string) error) error {
	return r.repeat(r.DecodeMapLen, func() error {
		key, err := r.DecodeString()
		if err != nil {
			return err
		}
		return read(key)
	})
}

func (r *chunkReader) repeat(length func() (int, error), read func() error) error {
	count, err := length()
	for i := 0; i < count && err == nil; i++ {
		err = read()
	}
	return err
}

func (r *chunkReader) chunkKey(key string) error {
	switch key {
	case "results":
		r.ended = true
		return r.repeat(r.DecodeArrayLen, func() error { return r.eachKey(r.chunkKey) })
	case "series":
		return r.repeat(r.DecodeArrayLen, r.series)
	case "partial":
		partial, err := r.DecodeBool()
		r.ended = r.ended && !partial
		return err
	case "error":
		message, err := r.DecodeString()
		if err != nil {
			return err
		}
		r.stop = &StatementError{message}
		return r.stop
	}
	return r.Skip()
}

func (r *chunkReader) series() error {
	name := ""
	r.tags = r.tags[:0]
	return r.eachKey(func(key string) (err error) {
		switch key {
		case "name":
			name, err = r.DecodeString()
			return err
		case "tags":
			return r.eachKey(r.tag)
		case "values":
			return r.rows(name)
		}
		return r.chunkKey(key)
	})
}

func (r *chunkReader) tag(key string) error {
	value, err := r.DecodeString()
	if value != "" {
		r.tags = append(r.tags, scan.Tag{Key: key, Value: value})
	} else if r.into.lacks != nil && err == nil {
		r.into.lacks(key)
	}
	return err
}

func (r *chunkReader) rows(name string) error {
	if r.into.series != nil {
		slices.SortFunc(r.tags, func(a, b scan.Tag) int { return strings.Compare(a.Key, b.Key) })
		r.stop = r.into.series(name, r.tags)
	}
	if r.stop != nil {
		return r.stop
	}
	return r.repeat(r.DecodeArrayLen, r.row)
}

func (r *chunkReader) row() error {
	count, err := r.DecodeArrayLen()
	r.cells = r.cells[:0]
	for i := 0; i < count && err == nil; i++ {
		var cell scan.Value
		cell, err = r.cell()
		r.cells = append(r.cells, cell)
	}
	if err != nil {
		return err
	}
	r.stop = r.into.row(r.cells)
	return r.stop
}

// cell gives every whole number as an integer, since MessagePack spells a small unsigned one alike.
func (r *chunkReader) cell() (scan.Value, error) {
	code, err := r.PeekCode()
	switch {
	case err != nil:
		return scan.Value{}, err
	case code == msgpcode.Nil:
		return scan.Value{}, r.DecodeNil()
	case code == msgpcode.Double || code == msgpcode.Float:
		number, err := r.DecodeFloat64()
		return scan.FloatValue(number), err
	case code == msgpcode.True || code == msgpcode.False:
		truth, err := r.DecodeBool()
		return scan.BooleanValue(truth), err
	case msgpcode.IsString(code):
		text, err := r.DecodeString()
		return scan.StringValue(text), err
	}
	number, err := r.DecodeInt64()
	return scan.IntegerValue(number), err
}

package attrs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

func TestJSONComparesByMeaning(t *testing.T) {
	t.Parallel()
	const clean = `{"a":[1,"|> é"],"b":9007199254740993}`
	for text, same := range map[string]bool{
		"{\r\n\t\"b\": 9007199254740993,\r\n\t\"a\": [1.0, \"|\\u003e \\u00e9\"]\r\n}\r\n": true,
		`{"a":[1,"|> é"],"b":9007199254740992}`:                                            false,
		`{"a":["|> é",1],"b":9007199254740993}`:                                            false,
		`{"a":["1","|> é"],"b":9007199254740993}`:                                          false,
		`{"a":[1,"|> é"],"b":9007199254740993,"c":null}`:                                   false,
		`{"a":{},"b":[]}`: false,
		clean + "}":       false,
	} {
		assert.Equal(t, same, attrs.SameJSON(clean, text), text)
		assert.Equal(t, same, attrs.SameJSON(text, clean), text)
	}
	value, err := attrs.ParseJSON(clean)
	require.NoError(t, err)
	assert.Equal(t, clean, attrs.FormatJSON(value))
}

func TestBrokenJSONGetsItsPosition(t *testing.T) {
	t.Parallel()
	for want, text := range map[string]string{
		"line 2, column 8: invalid character '}'": "{\r\n\"é\": 1,}",
		"line 1, column 4: invalid character '{'": "{} {}",
		"line 1, column 5: unexpected end":        `{"a":`,
		"line 1, column 1: unexpected end":        "",
		"above the limit of 16 MiB":               strings.Repeat(" ", 16<<20) + "1",
	} {
		_, err := attrs.ParseJSON(text)
		assert.ErrorContains(t, err, want)
	}
}

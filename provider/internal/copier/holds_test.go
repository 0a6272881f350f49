package copier

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

func TestAMapsLineMayHoldBackARollupsLastWindows(t *testing.T) {
	parse := func(lines, cutover string) (transfer.Request, error) {
		path := filepath.Join(t.TempDir(), "map")
		require.NoError(t, os.WriteFile(path, []byte(lines), 0o600))
		arguments := []string{"--map", path, "--cutover", cutover, "--from-url", "http://a", "--to-url", "http://b"}
		o, err := parseOptions(arguments, func(string) string { return "" })
		return o.request, err
	}
	request, err := parse("a b\nc d 1h 1d '!^m$' ^mean_\nc d 1m 1h . .\n", "2026-01-31T12:00:00Z")
	require.NoError(t, err)
	pair := transfer.Pair{Source: "c", Target: "d"}
	assert.Equal(t, []transfer.Pair{{Source: "a", Target: "b"}, pair}, request.Pairs)
	require.Len(t, request.Holds, 2)
	assert.Equal(t, transfer.Hold{
		Pair:         pair,
		From:         time.Date(2026, time.January, 30, 12, 0, 0, 0, time.UTC),
		Every:        time.Hour,
		Measurements: transfer.Names{Pattern: regexp.MustCompile("^m$"), Negated: true},
		Fields:       transfer.Names{Pattern: regexp.MustCompile("^mean_")},
	}, request.Holds[0])

	request, err = parse("c d 1h 1d . .", "")
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(-24*time.Hour), request.Holds[0].From, time.Hour)

	for line, fault := range map[string]string{"a b 0s 1h . .": "length", "a b 1h c . .": "not a duration", "a b 1h 1h ( .": "pattern"} {
		_, err := parse(line, "")
		assert.ErrorContains(t, err, "line 1 ", line)
		assert.ErrorContains(t, err, fault, line)
	}
}

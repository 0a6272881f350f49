package copier

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

func TestAMapReadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "# The plant's data\nplant/raw plant\n\n'usine/é t' \"a#b\"  # it's rolled up\n"
	wanted := []transfer.Pair{{Source: "plant/raw", Target: "plant"}, {Source: "usine/é t", Target: "a#b"}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", " \r\n"), strings.ReplaceAll(clean, "raw ", "raw\t"),
	} {
		chosen, err := readMap(strings.NewReader(text), time.Time{})
		require.NoError(t, err)
		require.Equal(t, wanted, chosen.pairs)
	}
}

func TestABadMapIsRefusedWithItsLine(t *testing.T) {
	for text, says := range map[string]string{
		"a b\nc\n":                           "line 2 is not a source and a target",
		"a b c\n":                            "line 1 is not a source and a target",
		"a b # c\rd e\r":                     "line 1 has a lone carriage return",
		"a ''\n":                             "line 1 is not a source and a target",
		"a b\n\n'c d\n":                      "line 3 leaves a quote open",
		"caf\xe9 b\n":                        "line 1 is not UTF-8",
		"# nothing\n":                        "no line with a source and a target",
		strings.Repeat("a", 1<<17):           "line 1 is longer than 64 KiB",
		strings.Repeat("a b\n", mostPairs+1): "more than 10000 pairs",
	} {
		_, err := readMap(strings.NewReader(text), time.Time{})
		require.ErrorContains(t, err, says)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for arguments, says := range map[string]string{
		"":                                     "nothing to copy",
		"a b c":                                `"c" has no target`,
		"a b --verify --overwrite":             "--verify only reads",
		"a b --start 2026-01-31T12:00:00":      "with its zone",
		"a b --start 1d --stop 2d":             "--start must be before --stop",
		"a b --mixed-types float":              "give split or skip",
		"a b --skip-measurement /(/":           "missing closing",
		"a b --rate -1":                        "--rate",
		"a b --to-header secret":               `write --to-header as "Name: value"`,
		"--map " + t.TempDir() + "/absent.map": "absent.map: no such file",
	} {
		var stderr strings.Builder
		status := Run(t.Context(), "", strings.Fields(arguments), func(string) string { return "" }, nil, &stderr)
		require.Equal(t, exitUsage, status, arguments)
		require.Contains(t, stderr.String(), says)
		require.NotContains(t, stderr.String(), "secret")
	}
}

func TestEachSideHasItsOwnVariables(t *testing.T) {
	env := map[string]string{
		"INFLUXDB_TOKEN": "plain", "INFLUX_TOKEN": "plain", "INFLUXDB_FROM_TOKEN": "old",
		"INFLUXDB_TO_REQUEST_TIMEOUT": "5m", "INFLUXDB_TO_ORG": "theirs", "INFLUXDB_FROM_ORG": "overruled",
	}
	o, err := parseOptions([]string{"a", "--from-org", "ours", "--", "--b"}, func(name string) string { return env[name] })
	require.NoError(t, err)
	from, to := o.request.From, o.request.To
	require.Equal(t, []transfer.Pair{{Source: "a", Target: "--b"}}, o.request.Pairs)
	require.Equal(t, []string{"old", "", "ours", ""},
		[]string{from.Getenv("INFLUXDB_TOKEN"), from.Getenv("INFLUX_TOKEN"), from.Settings.Org, from.Settings.RequestTimeout})
	require.Equal(t, []string{"", "theirs", "5m"}, []string{to.Getenv("INFLUXDB_TOKEN"), to.Settings.Org, to.Settings.RequestTimeout})
}

func TestProgressHasTheSpeedAndTheTimeLeft(t *testing.T) {
	require.Equal(t, "Copying: 1,000,000 of 5,000,000 values, 500,000/s, 8s left",
		progressLine(transfer.Copying, false, 1_000_000, 5_000_000, 2*time.Second))
}

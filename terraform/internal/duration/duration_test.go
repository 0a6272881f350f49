package duration

import (
	"math/big"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseReadsEverySpelling(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "0s": 0, "90s": 90 * time.Second, " 1d12h\n": 36 * time.Hour, "1d 12h": 36 * time.Hour, "2w": 14 * Day,
		"24h0m0s": Day, "1500ms": 1500 * time.Millisecond, "3µs": 3 * time.Microsecond, "9223372036854775807ns": 1<<63 - 1,
	} {
		got, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestParseRefusesWithARemedy(t *testing.T) {
	for _, text := range []string{"", "7", "d", "-1h", "1.5h", "1mo", "1y", "1H", "1h-", "forever"} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, `such as "90m"`, text)
	}
	for _, text := range []string{"106752d", "106751d24h", "9223372036854775808ns"} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, "292 years", text)
	}
}

func TestRetentionKnowsForever(t *testing.T) {
	for _, text := range []string{"forever", " Forever ", "INF", "0", "0s"} {
		got, err := ParseRetention(text)
		require.NoError(t, err, text)
		assert.Equal(t, "forever", FormatRetention(got), text)
	}
	assert.True(t, Shortens(Forever, 100*Day))
	assert.True(t, Shortens(2*Day, Day))
	assert.False(t, Shortens(Day, Forever))
	assert.False(t, Shortens(Day, Day))
}

// An overflow would turn a long retention into a short one, so the sum is checked in unbounded integers.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "0", "7d", "1d 12h", "24h0m0s", "inf", "3µs", "106751d23h47m16s854ms775us807ns", "106751d24h", "15251w", "1h\x00", "٣d"} {
		f.Add(seed)
	}
	terms := regexp.MustCompile(`([0-9]+)([a-zµ]+)`)
	f.Fuzz(func(t *testing.T, text string) {
		value, err := ParseRetention(text)
		if err != nil {
			return
		}
		sum := new(big.Int)
		for _, term := range terms.FindAllStringSubmatch(text, -1) {
			count, _ := new(big.Int).SetString(term[1], 10)
			sum.Add(sum, count.Mul(count, big.NewInt(int64(units[term[2]]))))
		}
		require.Equal(t, sum.String(), big.NewInt(int64(value)).String())
		again, err := ParseRetention(FormatRetention(value))
		require.NoError(t, err)
		require.Equal(t, value, again)
	})
}

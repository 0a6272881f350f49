package scan

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPatternMatchesJustItsRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	characters := []rune("ab/\\]-^ .~é温😀")
	text := func() string {
		runes := make([]rune, random.IntN(4))
		for i := range runes {
			runes[i] = characters[random.IntN(len(characters))]
		}
		return string(runes)
	}
	for range 500 {
		r := TagRange{From: text(), Until: text()}
		if r.Until != "" && r.Until <= r.From {
			continue
		}
		require.NotRegexp(t, `[^\\]/`, r.Pattern())
		pattern := regexp.MustCompile(r.Pattern())
		for _, value := range []string{"", r.From, r.Until, r.From + "\n", r.Until + "\x00", text(), text(), text(), text()} {
			within := value >= r.From && (r.Until == "" || value < r.Until)
			require.Equal(t, within, pattern.MatchString(value), "%q in %q", value, r)
		}
	}
}

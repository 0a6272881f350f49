package influxv3

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSpecificationHasOneSpelling(f *testing.F) {
	for _, seed := range []string{"all_tables:", " table: a:b ", "every:90m", "cron:0  0 * * * *", "cron:@daily", "request:", "every:-1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spelling, err := ParseSpecification(text)
		if err != nil {
			return
		}
		if again, err := ParseSpecification(spelling); err != nil || again != spelling {
			t.Errorf("%q became %q and then %q (%v)", text, spelling, again, err)
		}
	})
}

func FuzzSeriesKeySplitsIntoItsTags(f *testing.F) {
	f.Add("a", "a, b", "c")
	f.Add("b, a", "b", "a, b")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		tags := []string{a, b, c}
		if slices.Contains(tags, "") {
			return
		}
		key := strings.Join(tags, ", ")
		if got := inKeyOrder(key, []string{c, a, b}); strings.Join(got, ", ") != key {
			t.Errorf("%q was split into %q", key, got)
		}
	})
}

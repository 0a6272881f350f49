package transfer

import (
	"fmt"
	"maps"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func testWhatTheTargetCannotHold(t *testing.T, servers *fleet) {
	const monday, tuesday = epoch, epoch + dayLong
	value := func(field string, at int64) stored { return stored{"m", "", field, at} }
	tagged := func(tag, field string) stored { return stored{"m", tag + "\x00a", field, monday} }
	changing := contents{value("v", monday): int64(3), value("v", tuesday): 3.0}
	weekly := keeping{shard: 7 * day}
	wide := contents{}
	for i := range 500 {
		wide[value(fmt.Sprint("f", i), monday)] = 1.0
	}
	cases := []struct {
		name         string
		from, to     kind
		keeps        keeping
		source, held contents
		// says is in the problem, and option in the remedy.
		says, option string
		choices      Choices
		arrives      contents
		skipped      int64
	}{
		{
			name: "two types in one shard", from: one, to: two, keeps: weekly, source: changing,
			says: `"v" is integer from 2026-01-05T00:00:00Z, and float from 2026-01-06T00:00:00Z`, option: "--mixed-types split",
			choices: Choices{MixedTypes: Split}, arrives: contents{value("v_integer", monday): int64(3), value("v", tuesday): 3.0},
		},
		{
			name: "two types in one column", from: flux, to: three, source: changing,
			says: "a column of the target has one type", option: "--mixed-types skip",
			choices: Choices{MixedTypes: Skip}, arrives: contents{value("v", tuesday): 3.0}, skipped: 1,
		},
		{
			name: "another type in the target", from: flux, to: one, keeps: weekly,
			source: contents{value("v", monday): 3.0}, held: contents{value("v", tuesday): "three"},
			says: "but string in the target", option: `"v_float"`,
			choices: Choices{MixedTypes: Split}, arrives: contents{value("v_float", monday): 3.0},
		},
		{
			name: "a tag and a field of one name", from: two, to: three, source: contents{tagged("k", "k"): 1.0},
			says: `"k" is both a tag and a field`, option: "--name-clash rename",
			choices: Choices{NameClash: Rename}, arrives: contents{tagged("k", "k_field"): 1.0},
		},
		{
			name: "a tag that is a field in the target", from: one, to: three,
			source: contents{tagged("k", "v"): 1.0}, held: contents{value("k", tuesday): 2.0},
			says: "is a field in the target", option: "--name-clash rename",
			choices: Choices{NameClash: Rename}, arrives: contents{tagged("k_tag", "v"): 1.0},
		},
		{
			name: "a reserved tag", from: one, to: two, keeps: weekly, source: contents{tagged("_field", "v"): 1.0},
			says: `the tag "_field"`, option: "--name-clash rename",
			choices: Choices{NameClash: Rename}, arrives: contents{tagged("_field_tag", "v"): 1.0},
		},
		{
			name: "unsigned integers", from: two, to: one, keeps: weekly,
			source: contents{value("v", monday): uint64(3), value("v", tuesday): uint64(1 << 63)},
			says:   "unsigned integers", option: "--unsigned integer",
			choices: Choices{Unsigned: AsInteger, Unwritable: Skip}, arrives: contents{value("v", monday): int64(3)}, skipped: 1,
		},
		{
			name: "a tab in a tag", from: one, to: three, source: contents{tagged("a\tb", "v"): 1.0, value("v", monday): 2.0},
			says: `cannot express the tag "a\tb"="a"`, option: "--unwritable skip",
			choices: Choices{Unwritable: Skip}, arrives: contents{value("v", monday): 2.0}, skipped: 1,
		},
		{
			name: "beyond the retention", from: two, to: one, keeps: keeping{30 * day, day},
			source: contents{value("v", monday): 1.0, value("v", 9e18): 2.0},
			says:   "1 of its values, from 2026-01-05T00:00:00Z on, are older than the target's retention of 30d",
			option: "--expired skip", choices: Choices{Expired: Skip}, arrives: contents{value("v", 9e18): 2.0}, skipped: 1,
		},
		{
			name: "hidden by the retention", from: one, to: three, keeps: keeping{retention: 30 * day},
			source: contents{value("v", monday): 1.0}, says: "retention of 30d", option: "--expired skip",
			choices: Choices{Expired: Skip}, skipped: 1,
		},
		{
			name: "too many columns", from: one, to: three, source: wide, says: "501 columns", option: "--skip-measurement",
			choices: Choices{SkipMeasurements: []*regexp.Regexp{regexp.MustCompile("^m$")}},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			source, target := servers.place(t, c.from), servers.place(t, c.to, c.keeps)
			plain := stored{"another", "", "v", 9e18}
			source.put(c.source)
			source.put(contents{plain: 1.0})
			target.put(c.held)
			request := between(source, target)
			results, err := Run(t.Context(), request)
			require.NoError(t, err)
			require.Equal(t, CannotHold, results[0].Outcome())
			require.Len(t, results[0].Obstacles, 1)
			require.Contains(t, results[0].Obstacles[0].Problem, c.says)
			require.Contains(t, results[0].Obstacles[0].Remedy, c.option)
			target.requireHolds(c.held)

			request.Choices = c.choices
			require.Equal(t, c.skipped, equalRun(t, request).Skipped)
			target.requireHolds(union(c.held, c.arrives, contents{plain: 1.0}))
			require.Zero(t, equalRun(t, request).Written)
		})
	}
}

func testHolds(t *testing.T, servers *fleet) {
	source, target := servers.place(t, one), servers.place(t, two)
	const hour = int64(time.Hour)
	copied := contents{
		{"m", "", "mean", epoch}: 1.0, {"m", "", "mean", epoch + hour + 1}: 2.0,
		{"m", "", "raw", epoch + hour}: 3.0, {"other", "", "mean", epoch + hour}: 4.0,
	}
	source.put(union(copied, contents{{"m", "", "mean", epoch + hour}: 5.0, {"m", "", "mean", epoch + 2*hour}: 6.0}))
	request := between(source, target)
	request.Holds = []Hold{{
		Pair: request.Pairs[0], From: time.Unix(0, epoch+hour), Every: time.Hour,
		Measurements: Names{regexp.MustCompile("^other$"), true}, Fields: Names{Pattern: regexp.MustCompile("^mean$")},
	}}
	require.EqualValues(t, 2, equalRun(t, request).Skipped)
	target.requireHolds(copied)
}

func union(all ...contents) contents {
	joined := contents{}
	for _, some := range all {
		maps.Copy(joined, some)
	}
	return joined
}

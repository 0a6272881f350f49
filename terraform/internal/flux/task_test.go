package flux_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

func TestOnlyTheStatementItselfCountsAsTheTaskOption(t *testing.T) {
	option, err := flux.ReadTaskOption(`// option task = {name: "old"}
		note = "option task = {name: \"quoted\"}"
		pattern = /"(option task = {/
		option // the schedule
		task = {
			"name": "a, b: }", // every: 1ms,
			own: {every: [1, 2], f: (a, b) => a / b},
			offset: -5m,
		}
		other = {cron: "x"}`)
	require.NoError(t, err)
	assert.Equal(t, flux.TaskOption{"name": `"a, b: }"`, "own": "{every:[1,2],f:(a,b)=>a/b}", "offset": "-5m"}, option)
}

func FuzzTaskOptionNeverPanics(f *testing.F) {
	for _, seed := range []string{"", "{", `{name: "a", cron: "@every"}`, `{name: "a", cron: "* * * * *-"}`, `{name: "a", cron: "@every 1"}`, `{name: "\`, "{)]}", "{:,:}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if option, err := flux.ReadTaskOption("option task = " + value); err == nil && option.Check() == nil {
			assert.NotEmpty(t, option["name"])
		}
	})
}

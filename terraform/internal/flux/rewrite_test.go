package flux_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

func TestRewriting(t *testing.T) {
	t.Parallel()
	imports, paths, body := flux.SplitImports("// a\nimport \"math\"\nimport s \"strings\"\nx")
	assert.Equal(t, "// a\nimport \"math\"\nimport s \"strings\"", imports)
	assert.Equal(t, []string{"math", "strings"}, paths)
	assert.Equal(t, "\nx", body)

	assert.Equal(t, `range(start: -1h, x: "start: 1") |> f(o: {"start": -1h})`, flux.WithProperty(
		`range(start: sub(d: [1, 2], start: 3), x: "start: 1") |> f(o: {"start": v.a})`, "start", "-1h"))
	assert.Equal(t, `f(b: 1, a: 2) |> f(b: 3) |> g()`, flux.WithDefault(`f(a: 2) |> f(b: 3) |> g()`, "f", "b", "1"))
	assert.Equal(t, `f()  |> g() `, flux.WithoutStage(`f() |> f(fn: (r) => r =~ /\)/) |> g() |> f()`, "f"))
}

func TestOnlyReads(t *testing.T) {
	t.Parallel()
	const source = `from(bucket: "to") |> filter(fn: (r) => r.host == "to" and r["host"] == r.to) // to host` + "\n"
	for script, want := range map[string]bool{
		source:                        true,
		`import "math"` + source:      true,
		`"${r.host} went to ${r.up}"`: true,
		source + `|> to(bucket: "b")`: false,
		source + `|> wideTo()`:        false,
		`write = to`:                  false,
		`experimental.to()`:           false,
		`experimental["to"]()`:        false,
		`monitor.log()`:               false,
		`"${data |> to(bucket: b)}"`:  false,
		`import "http"` + source:      false,
		`import math "sql"` + source:  false,
		`from(host: "elsewhere")`:     false,
		`from("host": "elsewhere")`:   false,
		`from(bucket, host)`:          false,
	} {
		assert.Equal(t, want, flux.OnlyReads(script), script)
	}
}

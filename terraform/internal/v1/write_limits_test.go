package v1_test

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/inventory"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestWriteLimits(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant")
		p := acctest.Connect(t, s)
		plain := values{"database": "plant", "name": "raw"}
		config := acctest.With(plain, values{"default": true, "future_write_limit": "60m", "past_write_limit": "2d"})
		if !s.InfluxQL("SHOW RETENTION POLICIES ON plant").Get(`0.columns.#(=="pastWriteLimit")`).Exists() {
			refusal := p.Plan(policyKind, nil, config).Err
			require.ErrorContains(t, refusal, "[unsupported]")
			require.ErrorContains(t, refusal, "`future_write_limit` needs InfluxDB 1.12")
			made := p.Create(policyKind, plain).OK(t)
			limited := acctest.With(plain, values{"past_write_limit": "1h"})
			require.ErrorContains(t, p.Plan(policyKind, made.State, limited).Err, "`past_write_limit` needs")
			return
		}
		limits := func() []string {
			return s.Rows("SHOW RETENTION POLICIES ON plant", "name", "futureWriteLimit", "pastWriteLimit")
		}
		accepts := func(ahead time.Duration) bool {
			at := strconv.FormatInt(time.Now().Add(ahead).UnixNano(), 10)
			status, _ := s.Send(http.MethodPost, "/write?db=plant&rp=raw", "m v=1 "+at)
			return status == http.StatusNoContent
		}

		made := p.Create(policyKind, config).OK(t)
		assert.Contains(t, limits(), "raw 1h0m0s 48h0m0s")
		assert.Equal(t, []bool{false, true, false}, []bool{accepts(-72 * time.Hour), accepts(0), accepts(2 * time.Hour)})
		assert.False(t, p.Plan(policyKind, refresh(t, s, policyKind, made).State, config).OK(t).Changes)

		config = acctest.With(config, values{"future_write_limit": "3h", "past_write_limit": nil})
		assert.False(t, p.Plan(policyKind, made.State, config).OK(t).Replaces)
		made = p.Apply(policyKind, made.State, config).OK(t)
		assert.Contains(t, limits(), "raw 3h0m0s 0s")
		assert.True(t, accepts(-72*time.Hour))

		for _, none := range []string{"forever", "0s"} {
			unlimited := acctest.With(config, values{"future_write_limit": none})
			lifted := p.Apply(policyKind, made.State, unlimited).OK(t)
			assert.Contains(t, limits(), "raw 0s 0s")
			assert.False(t, p.Plan(policyKind, refresh(t, s, policyKind, lifted).State, unlimited).OK(t).Changes)
			made = p.Apply(policyKind, lifted.State, config).OK(t)
		}

		s.InfluxQL("ALTER RETENTION POLICY raw ON plant PAST LIMIT 1h")
		assert.True(t, p.Plan(policyKind, refresh(t, s, policyKind, made).State, config).OK(t).Changes)

		_, program, err := inventory.Draft(t.Context(), inventory.Request{
			Settings: inventory.Settings{URL: s.URL, Username: s.Username, Password: s.Password},
		})
		require.NoError(t, err)
		adopted := slices.IndexFunc(program.Resources, func(r *blueprint.Resource) bool { return r.ID == "plant/raw" })
		assert.Equal(t, "3h", program.Resources[adopted].Inputs.Text("future_write_limit"))
		assert.Equal(t, "1h", program.Resources[adopted].Inputs.Text("past_write_limit"))

		importer := acctest.Connect(t, s)
		imported := importer.Import(policyKind, "plant/raw").OK(t)
		assert.JSONEq(t, `["3h","1h"]`, imported.Get("[future_write_limit,past_write_limit]").Raw)
		importer.Apply(policyKind, imported.State, acctest.With(plain, values{"replication": 2})).OK(t)
		assert.Contains(t, limits(), "raw 3h0m0s 1h0m0s", "an imported limit that the program leaves out stays")

		s.InfluxQL("ALTER RETENTION POLICY autogen ON plant FUTURE LIMIT 1h")
		autogen := values{"database": "plant", "name": "autogen"}
		require.ErrorContains(t, acctest.Connect(t, s).Create(policyKind, autogen).Err, "already exists")

		pastLimitLetsResultsIn(t, s)
	})
}

func pastLimitLetsResultsIn(t *testing.T, s *testserver.Server) {
	const downsampling, query, code = "v1_downsampling", "v1_continuous_query", "[write-limit-too-short]"
	s.InfluxQL("CREATE DATABASE rolled")
	p := acctest.Connect(t, s)
	limited := func(limit any) values {
		return values{"database": "rolled", "name": "means", "past_write_limit": limit}
	}
	configs := map[string]values{
		downsampling: {
			"database": "rolled", "name": "hourly", "source_policy": "autogen", "target_policy": "means",
			"every": "1h", "lateness": "10m",
		},
		query: {
			"database": "rolled", "name": "own", "resample_for": "2h",
			"query": "SELECT mean(v) INTO means.n FROM m GROUP BY time(1h)",
		},
	}
	for kind, config := range configs {
		preview := p.Run()
		preview.Plan(policyKind, nil, limited("2h")).OK(t)
		require.ErrorContains(t, preview.Plan(kind, nil, config).Err, `at least "121m"`, "with a new policy")
	}
	policy := p.Create(policyKind, limited("2h")).OK(t)
	for kind, config := range configs {
		require.ErrorContains(t, p.Create(kind, config).Err, code)
		run := p.Run()
		run.Plan(policyKind, policy.State, limited("3h")).OK(t)
		run.Plan(kind, nil, config).OK(t)
	}
	assert.NotContains(t, s.InfluxQL("SHOW CONTINUOUS QUERIES").Raw, "means")

	policy = p.Apply(policyKind, policy.State, limited("3h")).OK(t)
	further := map[string][]values{
		downsampling: {{"lateness": "2h"}, {"backfill": "1d"}},
		query:        {{"resample_for": "3h"}},
	}
	for kind, config := range configs {
		made := p.Create(kind, config).OK(t)
		for _, edit := range further[kind] {
			require.ErrorContains(t, p.Plan(kind, made.State, acctest.With(config, edit)).Err, code, edit)
		}
		require.ErrorContains(t, p.Apply(policyKind, policy.State, limited("1h")).Err, code, kind)
		p.Plan(policyKind, policy.State, limited("121m")).OK(t)
		p.Delete(kind, made.State).OK(t)
	}
	p.Apply(policyKind, policy.State, limited("1h")).OK(t)
}

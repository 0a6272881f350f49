package v3_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	outOfReach = "[history-out-of-reach]"
	both       = "--query-file-limit=600000 --gen1-lookback-duration=10y,"
)

func TestAPlanSaysHowFarBackCoreAnswers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		flags     []testserver.Option
		retention string
		says      []string
		omits     string
	}{
		{retention: "3d", omits: outOfReach},
		{retention: "30d", says: []string{"about 3d of a table", both}, omits: "after a restart"},
		{retention: "90d", says: []string{"about the last 30d", both}},
		{retention: "forever", says: []string{"ten years", both}},
		{testserver.LongHistory(), "forever", nil, outOfReach},
		{[]testserver.Option{"--query-file-limit=12962", "--gen1-lookback-duration=2months 30days"}, "90d", nil, outOfReach},
		{[]testserver.Option{"--query-file-limit=600000", "--gen1-lookback-duration=1w"}, "90d", []string{"last 7d"}, "file-limit"},
		{[]testserver.Option{"--gen1-duration=1m"}, "1d", []string{"about 7h", "--query-file-limit=5300000"}, "after a restart"},
		{[]testserver.Option{"--wal-flush-interval=100ms"}, "7d", []string{"last 3d", "--gen1-lookback-duration=100y"}, ""},
		{[]testserver.Option{testserver.Enterprise}, "forever", nil, outOfReach},
	} {
		p := acctest.Connect(t, start(t, append(c.flags, testserver.Fake("3.10.1"))...).Server)
		warnings := p.Plan("v3_database", nil, values{"name": "d", "retention": c.retention}).OK(t).Warnings
		for _, phrase := range c.says {
			assert.Contains(t, warnings, phrase, c)
		}
		if c.omits != "" {
			assert.NotContains(t, warnings, c.omits, c)
		}
	}
}

func TestTheReachIsSaidOnceAndOnlyOfAChange(t *testing.T) {
	t.Parallel()
	s := furnished(t, "--query-file-limit=288")
	p := acctest.Connect(t, s.Server)
	run, config := p.Run(), values{"name": "d", "retention": "7d"}
	made := run.Create("v3_database", config).OK(t)
	assert.Contains(t, made.Warnings, "about 2d of a table")
	assert.Contains(t, made.Warnings, both, "the values must suffice for what is planned later")
	assert.Empty(t, run.Plan("v3_database", nil, values{"name": "second", "retention": "9d"}).OK(t).Warnings)

	assert.Empty(t, p.Plan("v3_database", made.State, acctest.With(config, values{"hard_delete": true})).OK(t).Warnings)
	longer := p.Plan("v3_database", made.State, acctest.With(config, values{"retention": "8d"})).OK(t)
	assert.Contains(t, longer.Warnings, outOfReach)

	rollup := values{"name": "r", "source_database": "plant", "target_database": "d", "every": "1h"}
	assert.NotContains(t, p.Plan("v3_downsampling", nil, rollup).OK(t).Warnings, "--query-file-limit")
	s.Configure3(http.MethodPut, "database", values{"db": "d", "retention_period": "20d"})
	assert.Regexp(t, "about 12d of a table", p.Plan("v3_downsampling", nil, rollup).OK(t).Warnings)
}

func TestTheGuardCountsPointsPastTheirRetention(t *testing.T) {
	t.Parallel()
	s := start(t)
	p := acctest.Connect(t, s.Server)
	database := p.Create("v3_database", values{"name": "d", "retention": "1d"}).OK(t)
	declare := func(name string) acctest.Result {
		return p.Create("v3_table", values{"database": "d", "name": name, "fields": values{"v": "float64"}}).OK(t)
	}
	s.Write3("d", "busy v=1")
	p.Delete("v3_table", declare("empty").State).OK(t)
	s.Configure3(http.MethodDelete, "table?db=d&table=busy", nil)

	old := declare("old")
	s.Write3("d", "old v=1 1000")
	require.Zero(t, s.CountRows("d", "old"))
	require.ErrorContains(t, p.Delete("v3_table", old.State).Err, "hides any that are older than 1d")
	require.ErrorContains(t, p.Delete("v3_database", database.State).Err, "[may-hold-points]")
	p.Delete("v3_table", p.Create("v3_table", values{"database": "d", "name": "blank"}).OK(t).State).OK(t)

	s.Configure3(http.MethodPut, "database", values{"db": "d"})
	assert.Equal(t, 1, s.CountRows("d", "old"))
}

func TestTheGuardDoubtsAServerThatMayHaveLoadedOnlyAPart(t *testing.T) {
	t.Parallel()
	const day, lookback = 24 * time.Hour, "start it with --gen1-lookback-duration=10y"
	for name, c := range map[string]struct {
		version, flags string
		// age is the server's at its last start, and files are the oldest that it has loaded.
		age     time.Duration
		read    int
		files   []int
		refusal string
	}{
		"it has read too few":             {"3.6.0", "", 40 * day, 4382, []int{9000}, ""},
		"it is too young":                 {"3.6.0", "", 10 * day, 50_000, []int{9000}, ""},
		"it may have too many":            {"3.6.0", "", 40 * day, 4383, []int{9000}, "stop the server and " + lookback},
		"it has its first":                {"3.10.1", "", 400 * day, 50_000, []int{700, 1300}, ""},
		"it lacks its first":              {"3.10.1", "", 400 * day, 50_000, []int{1300, 1900}, lookback},
		"it has no files":                 {"3.10.1", "", 40 * day, 500, nil, ""},
		"any start would load all":        {"3.10.1", "", 40 * day, 100, []int{9000}, ""},
		"a checkpoint may lack some":      {"3.10.1", "", day, 350, []int{232, 233}, "snapshot-checkpoints"},
		"checkpoints are made as it runs": {"3.10.1", `"checkpoint-interval":"1h"`, time.Hour, 70, []int{1}, "without that flag"},
	} {
		s := furnished(t, testserver.Fake(c.version))
		proxy := testserver.NewProxy(t, s.Server)
		p := acctest.Connect(t, proxy.Front)
		table := p.Import("v3_table", "plant/cpu").OK(t)
		proxy.Inject(testserver.Rewrite(func(r *testserver.Request, reply *httptest.ResponseRecorder) {
			text := strings.Replace(reply.Body.String(), `"main"} 0`, fmt.Sprintf(`"main"} %d`, c.read), 1)
			if strings.Contains(string(r.Content), "system.nodes") {
				started := time.Now().Add(c.age).Format(time.RFC3339)
				text = fmt.Sprintf(`[{"state":"running","updated_at":%q,"cli_params":%q}]`, started, "{"+c.flags+"}")
			}
			if strings.Contains(string(r.Content), "regexp_replace") {
				var rows []string
				for _, number := range c.files {
					rows = append(rows, fmt.Sprintf(`{"name":"%010d.parquet"}`, number))
				}
				text = "[" + strings.Join(rows, ",") + "]"
			}
			reply.Body.Reset()
			reply.Body.WriteString(text)
		}))
		err := p.Delete("v3_table", table.State).Err
		assert.Equal(t, c.refusal != "", s.table("plant", "cpu").Exists(), "%s: %v", name, err)
		assert.Contains(t, fmt.Sprint(err), c.refusal, name)
	}
}

func TestTheGuardLetsGoWhatARestartedServerNeverGot(t *testing.T) {
	t.Parallel()
	s := start(t)
	if s.Process == nil {
		t.Skip("the fake of InfluxDB 3 does not restart: put influxdb3 on PATH")
	}
	p := acctest.Connect(t, s.Server)
	p.Create("v3_database", values{"name": "d", "retention": "1d"}).OK(t)
	declare := func(name string, columns values) values {
		return p.Create("v3_table", acctest.With(columns, values{"database": "d", "name": name})).OK(t).State
	}
	fields := values{"fields": values{"v": "float64"}}
	unused, old, tags := declare("unused", fields), declare("old", fields), declare("tags", values{"tags": []string{"a"}})
	s.Stop()
	s.Start()
	p.Delete("v3_table", unused).OK(t)

	s.Write3("d", "old v=1 1000")
	s.Stop()
	s.Start()
	require.ErrorContains(t, p.Delete("v3_table", old).Err, "hides any that are older than 1d")
	p.Delete("v3_table", tags).OK(t)
}

func TestTheGuardKeepsWhatARestartDidNotLoad(t *testing.T) {
	t.Parallel()
	s := start(t, "--gen1-lookback-duration=10m", "--wal-snapshot-size=1", "--wal-flush-interval=5ms")
	if s.Process == nil {
		t.Skip("the fake of InfluxDB 3 stores no files: put influxdb3 on PATH")
	}
	s.Write3("plant", "idle v=1 1000")
	// Each later point has the server store the earlier ones.
	write := func(from, until int) {
		for i := from; i < until; i++ {
			s.Write3("plant", fmt.Sprintf("busy v=1 %d", 2000+600*i))
		}
	}
	write(0, 3)
	s.Write3("brief", "old v=1 1000")
	write(3, 10)
	p := acctest.Connect(t, s.Server)
	require.Eventually(t, func() bool {
		return s.SQL("brief", "SELECT * FROM system.parquet_files WHERE table_name = 'old'").Get("0").Exists()
	}, time.Minute, 50*time.Millisecond)
	s.Configure3(http.MethodPut, "database", values{"db": "brief", "retention_period": "1d"})
	require.Zero(t, s.CountRows("brief", "old"))
	require.ErrorContains(t, p.Delete("v3_table", p.Import("v3_table", "brief/old").OK(t).State).Err, "[holds-points]")

	write(10, 330)
	unused := p.Create("v3_table", values{"database": "plant", "name": "unused", "fields": values{"v": "bool"}}).OK(t)
	restart := func(lookback string) {
		s.Stop()
		s.SetFlag("--gen1-lookback-duration", lookback)
		s.Start()
	}
	checkpoints := filepath.Join(s.DataDir, "test", "snapshot-checkpoints")
	idle := p.Import("v3_table", "plant/idle").OK(t)
	for _, lookback := range []string{"10m", "10y"} {
		restart(lookback)
		require.Zero(t, s.CountRows("plant", "idle"), "the restart has loaded every snapshot")
		require.ErrorContains(t, p.Delete("v3_table", idle.State).Err, "move the folder snapshot-checkpoints")
		require.DirExists(t, checkpoints)
	}
	require.NoError(t, os.RemoveAll(checkpoints))
	restart("10y")
	require.ErrorContains(t, p.Delete("v3_table", idle.State).Err, "[holds-points]")
	p.Delete("v3_table", unused.State).OK(t)
}

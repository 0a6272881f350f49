package storage_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

func TestBucketLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	label := s.CreateLabel(s.OrgID, "plant")
	config := func(body string) string {
		return fmt.Sprintf("resource \"influxdb_bucket\" \"it\" {\norg_id = %q\n%s\n}\n", s.OrgID, body)
	}
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			b := s.Get("/api/v2/buckets/" + state["id"])
			assert.JSONEq(t, want, b.Get("[name,description,retentionRules.0.everySeconds,retentionRules.0.shardGroupDurationSeconds,labels.#.name]").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_bucket.it",
		Stages: []acctest.Stage{{
			Config: config(fmt.Sprintf("name = \"raw\"\ndescription = \"Raw\"\nretention = \"forever\"\nshard_duration = \"14d\"\nlabel_ids = [%q]", label)) +
				`data "influxdb_bucket" "it" { name = influxdb_bucket.it.id != "" ? "raw" : "" }`,
			Check: holds(`["raw","Raw",0,1209600,["plant"]]`),
			Also:  []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_bucket.it", "retention", "forever")},
		}, {
			Config: config(fmt.Sprintf("name = \"raw\"\ndescription = \"Raw\"\nretention = \"0s\"\nshard_duration = \"2w\"\nlabel_ids = [%q]", label)),
			Action: plancheck.ResourceActionNoop,
			Check:  holds(`["raw","Raw",0,1209600,["plant"]]`),
		}, {
			Config: config("name = \"signals\"\nretention_period = 3600"),
			Check:  holds(`["signals",3600,3600,[]]`),
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, "/api/v2/buckets/"+state["id"], nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status("/api/v2/buckets/"+state["id"]) == http.StatusOK },
	}.Run(t, s)
}

// Terraform plans a replacement's create without the old state, and once more in the process that applies.
func TestAReplacedBucketKeepsItsRetention(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	step := func(orgID, more string) resource.TestStep {
		return resource.TestStep{
			Config: fmt.Sprintf("resource \"influxdb_bucket\" \"it\" {\norg_id = %q\nname = \"raw\"\n%s\n}\n", orgID, more),
			Check: acctest.Then("influxdb_bucket.it", func(state acctest.Attributes) {
				shown := s.Get("/api/v2/buckets/" + state["id"]).Get("[orgID,retentionRules.0.everySeconds]")
				assert.JSONEq(t, fmt.Sprintf("[%q,604800]", orgID), shown.Raw)
			}),
		}
	}
	acctest.Run(t, s, step(s.OrgID, `retention = "7d"`), step(s.CreateOrg("other"), ""))
}

func TestBucketRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	for want, change := range map[string]values{
		"`retention_period` is 600":                       {"retention_period": 600},
		"`retention_period` is -1":                        {"retention_period": -1},
		"`retention_period` is 9999999999999":             {"retention_period": 9999999999999},
		`retention: [invalid-input] Invalid value: "10m"`: {"retention": "10m"},
		`"1y" is not a duration`:                          {"retention": "1y"},
		"`retention` conflicts":                           {"retention": "1d", "retention_period": 86400},
		"`name` starts with _":                            {"name": "_mine"},
		"`name` contains a double quote":                  {"name": `a"b`},
		"name: [invalid-input] Invalid value":             {"name": " "},
		`org_id: [invalid-input] Invalid value: "home"`:   {"org_id": "home"},
		"`shard_duration` is longer":                      {"retention": "1d", "shard_duration": "2d"},
		`"30m" is too short`:                              {"shard_duration": "30m"},
		"`type` cannot be":                                {"type": "system"},
	} {
		assert.ErrorContains(t, p.Plan("bucket", nil, acctest.With(values{"org_id": "0123456789abcdef", "name": "b"}, change)).Err, want)
	}
}

func TestBucketKeepsStoredPoints(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	withPoint := func(name string, at time.Time) (values, acctest.Result) {
		config := values{"org_id": s.OrgID, "name": name, "retention": "forever"}
		made := p.Create("bucket", config).OK(t)
		s.WritePoint(s.OrgID, made.ID(), at)
		return config, made
	}

	t.Run("delete needs force_destroy, whatever the point's time", func(t *testing.T) {
		for _, year := range []int{1700, 1969, time.Now().Year(), 2250} {
			config, made := withPoint(fmt.Sprint(year), time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))
			require.ErrorContains(t, p.Delete("bucket", made.State).Err, "holds stored points, which would be lost.\nTo keep the points, ")
			assert.Equal(t, 1, s.CountPoints(s.OrgID, made.ID()))
			p.Delete("bucket", p.Apply("bucket", made.State, acctest.With(config, values{"force_destroy": true})).OK(t).State).OK(t)
			assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/buckets/"+made.ID()))
			p.Delete("bucket", made.State).OK(t)
		}
	})
	t.Run("a replacement is refused while planning", func(t *testing.T) {
		config, made := withPoint("moving", time.Now())
		other := s.CreateOrg("other")
		for _, change := range []values{{"org_id": other}, {"org_id": other, "force_destroy": true}} {
			require.ErrorContains(t, p.Plan("bucket", made.State, acctest.With(config, change)).Err, "`force_destroy`")
		}
		// An unknown organization may be the same one, unless the run makes another.
		undecided, run := acctest.With(config, values{"org_id": acctest.Unknown}), p.Run()
		assert.False(t, run.Plan("bucket", made.State, undecided).OK(t).Replaces)
		run.Plan("organization", nil, values{"name": "coming"}).OK(t)
		require.ErrorContains(t, run.Plan("bucket", made.State, undecided).Err, "`force_destroy`")

		empty := p.Create("bucket", values{"org_id": s.OrgID, "name": "empty"}).OK(t)
		moved := p.Apply("bucket", empty.State, values{"org_id": other, "name": "empty"}).OK(t)
		assert.Equal(t, other, s.Get("/api/v2/buckets/"+moved.ID()).Get("orgID").Str)
	})
	t.Run("a narrow token neither deletes nor forgets", func(t *testing.T) {
		_, made := withPoint("unreadable", time.Now())
		for _, permissions := range [][]string{{"write:buckets"}, {"write:buckets", "read:orgs"}} {
			blind := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, permissions...)))
			require.ErrorContains(t, blind.Delete("bucket", made.State).Err, "`force_destroy`")
			require.ErrorContains(t, blind.Read("bucket", made.State).Err, "401")
		}
		assert.Equal(t, 1, s.CountPoints(s.OrgID, made.ID()))
	})
	t.Run("leaving the retention out expires nothing", func(t *testing.T) {
		seconds := func(bucket acctest.Result) int64 {
			return s.Get("/api/v2/buckets/" + bucket.ID()).Get("retentionRules.0.everySeconds").Int()
		}
		config := values{"org_id": s.OrgID, "name": "unbounded"}
		made := p.Create("bucket", config).OK(t)
		assert.Zero(t, seconds(made))

		s.Call(http.MethodPatch, "/api/v2/buckets/"+made.ID(), `{"retentionRules":[{"type":"expire","everySeconds":2592000}]}`)
		refreshed := p.Read("bucket", made.State).OK(t)
		assert.False(t, p.Plan("bucket", refreshed.State, config).OK(t).Changes)
		assert.EqualValues(t, 2592000, seconds(p.Apply("bucket", refreshed.State, acctest.With(config, values{"description": "d"})).OK(t)))
	})
	t.Run("an update leaves a retention that was lengthened by hand", func(t *testing.T) {
		config := values{"org_id": s.OrgID, "name": "stale", "retention": "7d"}
		made := p.Create("bucket", config).OK(t)
		s.Call(http.MethodPatch, "/api/v2/buckets/"+made.ID(), `{"retentionRules":[{"type":"expire","everySeconds":0}]}`)
		updated := p.Apply("bucket", made.State, acctest.With(config, values{"description": "d", "shard_duration": "2d"})).OK(t)
		assert.JSONEq(t, "[0,172800]", s.Get("/api/v2/buckets/"+made.ID()).Get("retentionRules.0.[everySeconds,shardGroupDurationSeconds]").Raw)
		assert.Equal(t, "forever", updated.Get("retention").Str)
	})
	t.Run("a rename warns, and a refused one changes no retention", func(t *testing.T) {
		config, made := withPoint("before", time.Now())
		result := p.Apply("bucket", made.State, acctest.With(config, values{"name": "first", "retention": "1h"}))
		require.ErrorContains(t, result.Err, "`name` is \"first\", but that is taken")
		assert.Contains(t, result.Warnings, "Renaming a bucket")
		// The storage engine's own retention shows in what it accepts.
		s.WritePoint(s.OrgID, made.ID(), time.Now().AddDate(-1, 0, 0))
		assert.Equal(t, 2, s.CountPoints(s.OrgID, made.ID()))
	})
}

func TestBucketImportAndLookups(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	second := s.CreateOrg("a/b & c")
	mine, theirs := s.CreateBucket(s.OrgID, "db/rp é"), s.CreateBucket(second, "db/rp é")

	for text, want := range map[string]string{theirs: theirs, "a/b & c/db/rp é": theirs, second + "/db/rp é": theirs, "home/db/rp é": mine} {
		assert.JSONEq(t, fmt.Sprintf("[%q,0]", want), p.Import("bucket", text).OK(t).Get("[id,retention_period]").Raw)
	}
	require.ErrorContains(t, p.Import("bucket", "home/nothing").Err, `no readable bucket named "nothing"`)
	require.ErrorContains(t, p.Import("bucket", "first").Err, "org/name")
	require.ErrorContains(t, p.Create("bucket", values{"org_id": second, "name": "db/rp é"}).Err, "terraform import influxdb_bucket.NAME "+theirs)

	ambiguous := p.Lookup("bucket", values{"name": "db/rp é"}).Err
	require.ErrorContains(t, ambiguous, s.OrgID)
	require.ErrorContains(t, ambiguous, second)
	assert.Equal(t, theirs, p.Lookup("bucket", values{"name": "db/rp é", "org_id": second}).OK(t).ID())

	var last string
	for i := range 130 {
		last = s.CreateBucket(second, fmt.Sprintf("z%03d", i))
	}
	all := p.Lookup("buckets", values{"org_id": second}).OK(t)
	assert.EqualValues(t, 133, all.Get("buckets.#").Int())
	assert.Empty(t, all.Warnings)
	all = p.Lookup("buckets", nil).OK(t)
	assert.EqualValues(t, 137, all.Get("buckets.#").Int())
	assert.Empty(t, all.Warnings)

	narrow := acctest.Connect(t, s.As(s.CreateToken(second, "read:buckets:"+last))).Lookup("buckets", values{"org_id": second}).OK(t)
	assert.JSONEq(t, `["z129"]`, narrow.Get("buckets.#.name").Raw, "a bucket behind an empty page")
	assert.Contains(t, narrow.Warnings, "may be incomplete")
}

func TestBucketWithMissingLabelLeavesNothing(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	result := acctest.Connect(t, s).Create("bucket", values{"org_id": s.OrgID, "name": "b", "label_ids": []string{"0123456789abcdef"}})
	require.ErrorContains(t, result.Err, "`label_ids` names")
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/buckets?name=b&orgID="+s.OrgID))
}

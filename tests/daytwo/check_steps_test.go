package daytwo

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// The stories here are about what only one engine has, so their programs are in its own language.

const bucketsBefore = `
  swapped: {type: 'influxdb:Bucket', properties: {name: swapped, forceDestroy: true}}
  withdrawn: {type: 'influxdb:Bucket', properties: {name: withdrawn, forceDestroy: true}}
  viewed: {type: 'influxdb:Bucket', properties: {name: viewed, forceDestroy: true}}
  released: {type: 'influxdb:Bucket', properties: {name: released, forceDestroy: true}}
  handed: {type: 'influxdb:Bucket', properties: {name: handed, forceDestroy: true}}
  retained: {type: 'influxdb:Bucket', properties: {name: retained}, options: {retainOnDelete: true}}
  anchor: {type: 'influxdb:Bucket', properties: {name: anchor}}
  attached: {type: 'influxdb:Bucket', properties: {name: attached}, options: {deletedWith: '${anchor}'}}
  ignoring: {type: 'influxdb:Bucket', properties: {name: ignoring, retention: 90d}}
  discarded: {type: 'influxdb:Bucket', get: {id: '<first>'}}
  owned: {type: 'influxdb:Bucket', get: {id: '<first>'}}
`

const bucketsAfter = `
  swapped: {type: 'influxdb:Bucket', properties: {name: spare, forceDestroy: true}, options: {import: '<spare>'}}
  withdrawn: {type: 'influxdb:Bucket', properties: {name: other}, options: {import: '<other>'}}
  viewed: {type: 'influxdb:Bucket', get: {id: '<first>'}}
  released: {type: 'influxdb:Bucket', get: {id: '<released>'}}
  reader: {type: 'influxdb:Bucket', get: {id: '<handed>'}}
  ignoring:
    type: influxdb:Bucket
    properties: {name: ignoring, retention: 7d, description: new}
    options: {ignoreChanges: [retentionPeriod]}
  owned: {type: 'influxdb:Bucket', properties: {name: owned}}
`

func pulumiOnInfluxDB2(t *testing.T) reviewer {
	t.Parallel()
	stack := pulumitest.New(t, "")
	r := (&story{engine: pulumi{t, stack}, t: t, stack: stack}).reviewOn(testserver.InfluxDB2(t))
	r.stack.Set(pulumitest.Config("influxdb:org", r.server.OrgID))
	return r
}

// Without checkpoints, the state that the provider reads shows nothing of the run.
func TestCheckFollowsEachFormOfPulumisSteps(t *testing.T) {
	t.Parallel()
	for _, skipped := range []string{"false", "true"} {
		t.Run("PULUMI_SKIP_CHECKPOINTS="+skipped, func(t *testing.T) {
			r := pulumiOnInfluxDB2(t)
			r.setenv("PULUMI_SKIP_CHECKPOINTS", skipped)
			followEachFormOfStep(t, r)
		})
	}
}

func followEachFormOfStep(t *testing.T, r reviewer) {
	ids := map[string]string{"first": r.server.BucketID}
	for _, name := range []string{"spare", "other"} {
		ids[name] = r.server.CreateBucket(r.server.OrgID, name)
	}
	set := func(resources string) {
		for name, id := range ids {
			resources = strings.ReplaceAll(resources, "<"+name+">", id)
		}
		r.stack.SetProgram("resources:" + resources)
	}
	set(bucketsBefore)
	r.up().succeeds()
	for _, name := range strings.Fields("swapped withdrawn viewed released handed retained attached ignoring") {
		ids[name] = r.id(name)
		r.server.WritePoint(r.server.OrgID, ids[name], time.Now().Add(-20*day))
	}

	set(bucketsAfter)
	for _, flags := range [][]string{nil, {"--refresh", "--show-sames", "--show-replacement-steps"}} {
		r.checkPlan(r.document(false, flags...)).
			finds(harmful, "deletes-points swapped", "deletes-points viewed", "will-be-refused withdrawn")
	}
	r.up().fails("[holds-points] Cannot delete `influxdb.Bucket` \"withdrawn\"")
	for _, id := range ids {
		assertStatus(t, r.server, http.StatusOK, buckets+id)
	}
	// After a failed run, the engine forgets the object that a `get` has taken the place of.
	r.setenv(forceDestroyVariable, ids["withdrawn"])
	r.up().succeeds()
	for name, id := range ids {
		gone := r.server.Status(buckets+id) == http.StatusNotFound
		assert.Equal(t, slices.Contains(strings.Fields("swapped withdrawn anchor"), name), gone, name)
	}
	retention := r.server.Get("/api/v2/buckets/" + ids["ignoring"]).Get("retentionRules.0.everySeconds")
	assert.EqualValues(t, 90*day/time.Second, retention.Int())
}

func templateOf(bucket string) string {
	return fmt.Sprintf(`[{"apiVersion":"influxdata.com/v2alpha1","kind":"Bucket","metadata":{"name":%q}}]`, bucket)
}

func TestCheckDoubtsWhatPulumiHidesAndRepeatsItsRefusals(t *testing.T) {
	r := pulumiOnInfluxDB2(t)
	hidden := func(value string) string { return fmt.Sprintf("{'fn::secret': %q}", value) }
	stack := func(name string) resource {
		return declare("template_stack", name, "name: %q; template: %q; force_destroy: true", name, templateOf(name))
	}
	token := func(name string) resource {
		return declare("rotating_authorization", name, "write_bucket_ids: [%q]", r.server.BucketID)
	}
	bucket := declare("bucket", "raw", `name: "raw"`)
	r.edit(stack("secret"), stack("unknown"), token("overlap"), token("period"), bucket).up().succeeds()
	for _, name := range []string{"secret", "unknown", "raw"} {
		r.server.WritePoint(r.server.OrgID, name, time.Now())
	}

	found := r.edit(
		stack("secret").with("template: %s", hidden(templateOf("other"))),
		declare("label", "new", `name: "new"`),
		stack("unknown").with("template: %q", templateOf("b${new.id}")),
		token("overlap").with("overlap: %s", hidden("0s")),
		token("period").with("rotate_after: %s", hidden("30d")),
		bucket,
	).check()
	found.finds(warned, "not-checked secret", "not-checked unknown", "not-checked overlap", "not-checked period").
		says("not-checked secret", "`template`").
		says("not-checked period", "`rotateAfter`").
		hasCode("not-checked overlap", "value-unseen")

	// The preview itself refuses this replacement.
	elsewhere := bucket.with("org_id: %q", r.server.CreateOrg("other"))
	r.edit(stack("secret"), stack("unknown"), token("overlap"), token("period"), elsewhere).check().
		finds(harmful, "will-be-refused raw", "not-checked").
		hasCode("will-be-refused raw", "holds-points").
		hasCode("not-checked", "plan-failed")
}

func TestCheckTakesNoVariableForAProvidersSetting(t *testing.T) {
	t.Parallel()
	server, gateway := testserver.InfluxDB2(t), testserver.NewProxy(t, testserver.InfluxDB2(t))
	w := terraformtest.New(t, cli, "")
	w.Write("token", server.Token)
	w.Write("provider.tf", fmt.Sprintf(`
variable "gateway" { default = %q }
variable "path" { default = "token" }
provider "influxdb" {
  url   = replace(var.gateway, %[1]q, %q)
  token = file(var.path)
}`, gateway.Front.URL, server.URL))
	s := &story{engine: tofu{t, w}, t: t, workspace: w, v2: server}
	s.set(s.inOrg("bucket", "raw", `name: "raw"; force_destroy: true`))
	s.up().succeeds()
	server.WritePoint(server.OrgID, "raw", time.Now())

	plan := s.document(true)
	reviewOf(t, plan, nil).finds(warned, "not-checked raw").says("not-checked raw", "does not show its address")
	reviewOf(t, plan, terraformtest.Environment(server)).finds(harmful, "deletes-points raw")
	assert.Empty(t, gateway.Seen())
	reviewOf(t, plan, terraformtest.Environment(gateway.Front)).finds(warned, "not-checked raw")
}

func TestCheckComparesTheStepsOfOnePlan(t *testing.T) {
	r := pulumiOnInfluxDB2(t)
	stackWith := func(bucket string) resource {
		const template = `[{"apiVersion":"influxdata.com/v2alpha1","kind":"Bucket","metadata":{"name":"b"},"spec":{"name":%q}}]`
		return declare("template_stack", "stack", `name: "stack"; template: %q`, fmt.Sprintf(template, bucket))
	}
	task := declare("task", "task", "flux: %q",
		`option task = {name: "t", every: 1h} from(bucket: "before") |> range(start: -1h)`)
	r.edit(stackWith("before"), task).up().succeeds()

	// The downsampling's buckets have no IDs yet, and a retention in one of its two forms.
	raw := declare("bucket", "raw", `name: "raw"; retention: "7d"`)
	r.edit(
		stackWith("after"), task,
		raw, declare("bucket", "rolled", `name: "rolled"; retention: "forever"`),
		declare("downsampling", "hourly", `source_bucket_id: "${raw.id}"; target_bucket_id: "${rolled.id}"; every: "1h"`),
		declare("label", "one", `name: "same"`), declare("label", "two", `name: "same"`),
	)
	found := r.check()
	found.says("breaks-dependents stack", "will rename some of what it contains", "influxdb.Task")
	assert.Len(t, found.findings, 2, found.Stdout)
	assert.Contains(t, found.messages["will-be-refused one"]+found.messages["will-be-refused two"], "the same run gives")
}

package daytwo

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// Pulumi replaces the tokens that name a removed bucket before it comes to the bucket, whose delete is refused.
func TestPuttingARefusedBucketBackKeepsItsTokens(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t, testserver.HashedTokens)
	const token = "  %s: {type: 'influxdb:Authorization', properties: {description: %s, writeBucketIds: [%s]}}\n"
	program := func(bucketIDs, description string, buckets ...string) string {
		text := "resources:\n" + fmt.Sprintf(token, "same", "same", bucketIDs) +
			fmt.Sprintf(token, "edited", description, bucketIDs) + fmt.Sprintf(token, "leaked", "leaked", bucketIDs)
		for _, name := range buckets {
			text += fmt.Sprintf("  %s: {type: 'influxdb:Bucket', properties: {name: %[1]s}}\n", name)
		}
		return text
	}
	const both = "'${keep.id}', '${trial.id}'"
	stack := pulumitest.New(t, program(both, "first", "keep", "trial", "other"),
		pulumitest.On(server), pulumitest.Env("INFLUXDB_ORG", server.OrgName))
	stack.Up()
	before := stack.State()
	idOf := func(name string) string { return before.Resource(name).Get("id").Str }
	writes := func(name string) bool {
		client := server.As(before.Output(name, "token").Str)
		status, _ := client.Send(http.MethodPost, "/api/v2/write?org=home&bucket=keep", "probe value=1")
		return status == http.StatusNoContent
	}
	server.WritePoint(server.OrgID, idOf("trial"), time.Now())
	server.WritePoint(server.OrgID, idOf("other"), time.Now())

	stack.SetProgram(program("'${keep.id}'", "first", "keep", "other"))
	stack.TryUp().ExpectFailure("[holds-points]")
	server.Call(http.MethodPatch, tokens+idOf("leaked"), `{"status": "inactive"}`)

	// Another refusal puts off the deletions once more, so that the state has each old token twice.
	stack.SetProgram(program(both, "second", "keep", "trial"))
	stack.TryUp().ExpectFailure("[holds-points]")
	stack.SetProgram(program(both, "second", "keep", "trial", "other"))
	stack.Up()

	after := stack.State()
	for _, name := range []string{"same", "edited"} {
		assert.True(t, writes(name), name)
		assert.Equal(t, before.Output(name, "token").Str, after.Output(name, "token").Str, name)
		assert.True(t, after.IsSecret(name, "token"), name)
	}
	assert.Equal(t, "second", server.Get(tokens+idOf("edited")).Get("description").Str)
	assertStatus(t, server, http.StatusNotFound, tokens+idOf("leaked"))
	assert.Len(t, server.Get("/api/v2/authorizations").Get("authorizations").Array(), 1+3)
	assert.Len(t, stack.Names(), 6)
	stack.ExpectNoChanges("--refresh")

	// Without that second refusal, one run goes all the way back.
	stack.SetProgram(program("'${keep.id}'", "second", "keep", "other"))
	stack.TryUp().ExpectFailure("[holds-points]")
	stack.SetProgram(program(both, "second", "keep", "trial", "other"))
	stack.Up()
	assert.True(t, writes("same"))
	assert.Len(t, server.Get("/api/v2/authorizations").Get("authorizations").Array(), 1+3)

	stack.SetProgram(program("'${keep.id}'", "second", "keep", "trial", "other"))
	stack.Up()
	assert.False(t, writes("same"), "a replacement that goes through still revokes the old token")

	// A token that the state has twice goes with its resource.
	stack.SetProgram(program(both, "second", "keep", "trial"))
	stack.TryUp().ExpectFailure("[holds-points]")
	stack.SetProgram(program("'${keep.id}'", "second", "keep", "trial"))
	stack.TryUp().ExpectFailure("[holds-points]")
	stack.Set(pulumitest.Env(forceDestroyVariable, idOf("keep")+","+idOf("trial")+","+idOf("other")))
	stack.Destroy()
	assert.Len(t, server.Get("/api/v2/authorizations").Get("authorizations").Array(), 1)
}

package core

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestATokenChangesOnlyWithWhatItPermits(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]testserver.Option{"plain": nil, "hashed": {testserver.HashedTokens}} {
		t.Run(name, func(t *testing.T) {
			server, stack := start(t, options...)
			permission := func(action string) string {
				return fmt.Sprintf("{action: %s, resource: {type: buckets, orgId: %q, id: %q}}", action, server.OrgID, server.BucketID)
			}
			read, write := permission("read"), permission("write")
			edit := func(properties string, arguments ...any) {
				stack.SetProgram(program(resource("token", "Authorization", "orgId: %q, %s", server.OrgID, fmt.Sprintf(properties, arguments...))))
			}

			edit("permissions: [%s, %s]", read, write)
			created := stack.Up()
			state := stack.State()
			value := state.Output("token", "token").Str
			server.As(value).WritePoint(server.OrgID, server.BucketID, time.Now())
			if !state.IsSecret("token", "token") || strings.Contains(stack.RawState()+created.Output, value) {
				t.Error("the token's value is not kept secret")
			}

			edit("permissions: [%s, %s]", write, read)
			stack.ExpectNoChanges()
			edit("permissions: [%s, %s], description: renamed", write, read)
			stack.Up("--refresh").ExpectChanges(changes{"token": "update"})
			edit("readBucketIds: [%q], writeBucketIds: [%[1]q], description: renamed", server.BucketID)
			stack.Up()
			stack.Refresh("--expect-no-changes")
			if stack.State().Output("token", "token").Str != value || strings.Contains(stack.RawState(), value) {
				t.Fatal("the token's value changed, or is no longer secret")
			}
			server.As(value).WritePoint(server.OrgID, server.BucketID, time.Now())

			old := stack.ID("token")
			edit("readBucketIds: [%q], description: renamed", server.BucketID)
			stack.Up().ExpectChanges(changes{"token": "replace"})
			expectGone(t, server, tokens+old)
			expect(t, server.Get(tokens+stack.ID("token")), map[string]string{"permissions.#.action": `["read"]`})
			stack.ExpectNoChanges()
		})
	}
}

// In a preview, the outputs of a resource that is being updated may be unknown, which must not look like new permissions.
func TestATokenOutlivesChangesToItsBucketAndOrganization(t *testing.T) {
	_, stack := start(t)
	edit := func(name string) {
		stack.SetProgram(program(
			resource("org", "Organization", "name: %s", name),
			resource("bucket", "Bucket", "orgId: '${org.id}', name: %s", name),
			resource("short", "Authorization", "orgId: '${bucket.orgId}', readBucketIds: ['${bucket.id}']"),
			resource("long", "Authorization", "orgId: '${org.id}', permissions: [{action: read, resource: {type: buckets, id: '${bucket.id}', orgId: '${org.id}'}}]"),
		))
	}
	edit("before")
	stack.Up()
	edit("after")
	stack.Preview().ExpectChanges(changes{"org": "update", "bucket": "update"})
	stack.Up().ExpectChanges(changes{"org": "update", "bucket": "update"})
	stack.ExpectNoChanges("--refresh")
}

func TestATokenIsCreatedInactiveAndForAnotherUser(t *testing.T) {
	server, stack := start(t)
	userID := server.Call(http.MethodPost, "/api/v2/users", testserver.Object{"name": "gateway"}).Get("id").Str
	stack.SetProgram(program(
		resource("token", "Authorization", "orgId: %q, userId: %q, status: inactive, readBucketIds: [%q]", server.OrgID, userID, server.BucketID),
	))
	stack.Up()
	expect(t, server.Get(tokens+stack.ID("token")), map[string]string{"status": "inactive", "userID": userID})
	stack.ExpectNoChanges("--refresh")
}

func TestAPermissionMayBeUnknownAsAWholeInAPreview(t *testing.T) {
	server, stack := start(t)
	stack.SetProgram(program(
		resource("first", "Authorization", "orgId: %q, writeBucketIds: [%q]", server.OrgID, server.BucketID),
		resource("copy", "Authorization", "orgId: %q, permissions: ['${first.permissions[0]}']", server.OrgID),
	))
	stack.Preview().ExpectChanges(changes{"first": "create", "copy": "create"})
	stack.Up()
	server.As(stack.State().Output("copy", "token").Str).WritePoint(server.OrgID, server.BucketID, time.Now())
}

package access_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// memberKind is one of the two kinds of membership, on the objects that setting the server up made.
type memberKind struct{ name, attribute, parentID, parent string }

func memberKinds(s *testserver.Server) []memberKind {
	return []memberKind{
		{"organization_member", "org_id", s.OrgID, "/api/v2/orgs/" + s.OrgID},
		{"bucket_member", "bucket_id", s.BucketID, "/api/v2/buckets/" + s.BucketID},
	}
}

func TestMemberLifecycle(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	for _, kind := range memberKinds(server) {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			s := server.For(t)
			user := createUser(s, kind.name)
			stage := func(role, line string) acctest.Stage {
				return acctest.Stage{
					Config: fmt.Sprintf("resource \"influxdb_%s\" \"it\" {\n%s = %q\nuser_id = %q\n%s\n}\n", kind.name, kind.attribute, kind.parentID, user, line),
					Check:  func(acctest.Attributes) { assert.Equal(t, role, roleIn(s, kind.parent, user)) },
				}
			}
			acctest.Lifecycle{
				Address: "influxdb_" + kind.name + ".it", Stages: []acctest.Stage{stage("owner", `role = "owner"`), stage("member", "")},
				DeleteByHand: func(acctest.Attributes) { s.Call(http.MethodDelete, kind.parent+"/members/"+user, nil) },
				Exists:       func(acctest.Attributes) bool { return roleIn(s, kind.parent, user) != "" },
			}.Run(t, s)
		})
	}
}

func TestMemberAlwaysKeepsOneRole(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	for _, kind := range memberKinds(s) {
		user := createUser(s, kind.name)
		member := acctest.Values{kind.attribute: kind.parentID, "user_id": user}
		owner := acctest.With(member, acctest.Values{"role": "owner"})

		proxy.Inject(testserver.On("POST", testserver.Nth(1, testserver.DropReply)))
		made := p.Create(kind.name, member).OK(t)
		for _, again := range []acctest.Values{member, owner} {
			require.ErrorContains(t, p.Create(kind.name, again).Err, "already exists, with the ID "+kind.parentID+"/"+user)
		}

		for _, failing := range []string{"POST " + kind.parent + "/owners", "DELETE"} {
			proxy.Inject(testserver.On(failing, testserver.Answer(http.StatusInternalServerError, "broken")))
			require.ErrorContains(t, p.Apply(kind.name, made.State, owner).Err, "the user still has a role")
			assert.Equal(t, "member", roleIn(s, kind.parent, user))
		}
		proxy.Reset()
		promoted := p.Apply(kind.name, made.State, owner).OK(t)
		assert.Equal(t, "owner", roleIn(s, kind.parent, user))
		assert.Equal(t, "owner", p.Read(kind.name, made.State).OK(t).Get("role").Str)
		assert.Equal(t, promoted.State, p.Lookup(kind.name, member).OK(t).State)
		assert.Contains(t, p.Lookup(kind.name+"s", nil).OK(t).Get(kind.name+"s.#.id").Raw, made.ID())

		proxy.Reset()
		p.Read(kind.name, promoted.State).OK(t)
		assert.Len(t, proxy.Requests(), 1)
		for _, permission := range []string{"read:tasks", "read:orgs", "read:buckets"} {
			read := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, permission))).Read(kind.name, promoted.State)
			assert.True(t, read.Err != nil || read.State != nil, "a token with only %s makes state forget the %s", permission, kind.name)
		}
		require.ErrorContains(t, p.Import(kind.name, user).Err, "ID/userID")
	}

	t.Run("a signed-in owner cannot demote themselves", func(t *testing.T) {
		own := p.Import("organization_member", s.OrgID+"/"+s.UserID).OK(t)
		signedIn, demoted := acctest.Connect(t, s.As("")), acctest.Values{"org_id": s.OrgID, "user_id": s.UserID}
		assert.Regexp(t, `\[lockout\].*signed in as this user`, signedIn.Plan("organization_member", own.State, demoted).Err)
		planned := acctest.Connect(t, s).Plan("organization_member", own.State, demoted).OK(t)
		assert.Regexp(t, `\[lockout\].*signed in as this user`, signedIn.Execute("organization_member", own.State, demoted, planned).Err)
		assert.Equal(t, "owner", roleIn(s, "/api/v2/orgs/"+s.OrgID, s.UserID))
	})
	t.Run("a membership goes with its bucket", func(t *testing.T) {
		bucket := s.CreateBucket(s.OrgID, "brief")
		made := p.Create("bucket_member", acctest.Values{"bucket_id": bucket, "user_id": s.UserID}).OK(t)
		s.Call(http.MethodDelete, "/api/v2/buckets/"+bucket, nil)
		assert.Nil(t, p.Read("bucket_member", made.State).OK(t).State)
		p.Delete("bucket_member", made.State).OK(t)
	})
}

package daytwo

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestChangingTheDefaultOrganization(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		s.pointAt(nil, server, nil)
		other := server.CreateOrg("other")
		bucket, token := declare("bucket", "raw", `name: "raw"`), declare("authorization", "writer", `write_bucket_ids: ["${raw.id}"]`)
		edit := func(settings string, more ...resource) *story {
			provider := providerFor("operator", server).with("%s", settings)
			return s.edit(append(more, provider, bucket.through("operator"), token.through("operator"))...)
		}
		s.setenv("INFLUX_ORG", server.OrgName)
		leftOut := bucket
		bucket = bucket.with(`retention: "7d"`)
		edit("").up().makes(changes{"raw": "create", "writer": "create"})
		bucket = leftOut
		edit("")
		bucketID, tokenID := s.id("raw"), s.id("writer")
		server.WritePoint(server.OrgID, bucketID, time.Now())

		s.setenv("INFLUXDB_ORG", "other")
		s.up().fails("INFLUXDB_ORG", "is not allowed to cause")
		edit(`org: "other"`).up().fails("To move it", other)
		edit(`org: "` + other + `"`).up().fails("holds stored points")
		edit(`org: "` + server.OrgID + `"`).up().changesNothing()
		assert.Equal(t, 1, server.CountPoints(server.OrgID, bucketID))
		assert.Equal(t, tokenID, s.id("writer"))

		s.setenv("INFLUXDB_FORCE_DESTROY", bucketID)
		edit(`org: "`+other+`"`).up().makes(changes{"raw": "replace", "writer": "replace"}).warns("to another organization", "its value changes")
		assert.Equal(t, other, server.Get("/api/v2/buckets/"+s.id("raw")).Get("orgID").Str)
		assert.Equal(t, 7*day, retentionOf2(server, s.id("raw")), "a retention that is left out")
		assert.Equal(t, other, server.Get("/api/v2/authorizations/"+s.id("writer")).Get("orgID").Str)
	})
}

func TestTheDefaultOrganizationsNamePassesToAnother(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		s.pointAt(nil, server, nil)
		token, bucket := declare("authorization", "writer", `write_bucket_ids: [%q]`, server.BucketID), declare("bucket", "raw", `name: "raw"`)
		edit := func(org string, more ...resource) *story {
			return s.edit(append(more, providerFor("operator", server).with("org: %q", org), token.through("operator"))...)
		}
		rename := func(name string) {
			server.Call(http.MethodPatch, "/api/v2/orgs/"+server.OrgID, testserver.Object{"name": name})
		}
		edit(server.OrgName).up().succeeds()
		tokenID := s.id("writer")

		rename("second")
		next := server.CreateOrg(server.OrgName)
		edit(server.OrgName, bucket.through("operator")).plan().fails("for new ones would mean " + next)
		edit("second").up().changesNothing()

		rename("third")
		server.CreateOrg("second")
		s.up().fails("has only taken over that name")
		if s.stack != nil {
			s.replace(token).succeeds()
			tokenID = s.id("writer")
			assert.Equal(t, server.OrgID, server.Get(tokens+tokenID).Get("orgID").Str)
		}
		edit(server.OrgID, bucket.through("operator")).up().makes(changes{"raw": "create"})
		assert.Equal(t, server.OrgID, server.Get("/api/v2/buckets/"+s.id("raw")).Get("orgID").Str)
		assert.Equal(t, "active", server.Get("/api/v2/authorizations/"+tokenID).Get("status").Str)
	})
}

func TestCheckKnowsTheDefaultOrganization(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		if s.stack != nil {
			s.stack.Set(pulumitest.Config("influxdb:org", r.server.OrgName))
		} else {
			r.setenv("INFLUXDB_ORG", r.server.OrgName)
		}
		bucket := declare("bucket", "raw", `name: "raw"`)
		r.edit(bucket).check().isSilent()
		r.up().succeeds()
		r.edit(bucket.with(`description: "new"`)).check().isSilent()
		r.edit(declare("bucket", "renamed", `name: "raw"`)).check().findsRenames("renamed")
	})
}

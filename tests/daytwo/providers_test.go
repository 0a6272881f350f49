package daytwo

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// notesIn lists what the provider has left in a temporary folder.
func notesIn(t *testing.T, folder string) []string {
	t.Helper()
	notes, err := filepath.Glob(filepath.Join(folder, "influxdb-*"))
	require.NoError(t, err)
	return notes
}

func TestTheProvidersOfAStackKnowOfOneAnother(t *testing.T) {
	underPulumi(t, func(s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		temporary := t.TempDir()
		s.setenv("TMPDIR", temporary)
		s.v2.CreateOrg("hush-org")
		operator := providerFor("operator", s.v2).with(`org: {fn::secret: hush-org}`)
		bucket := s.inOrg("bucket", "bucket", `name: {fn::secret: hush-bucket}`).through("operator")
		bucket.deleteFirst = true
		label := declare("label", "label", `name: {fn::secret: hush-label}`).through("operator")
		token := s.inOrg("authorization", "token", `write_bucket_ids: ["${bucket.id}"]`)
		task := declare("task", "task", `org_id: "${label.org_id}"; label_ids: ["${label.id}"]; flux: %q`, idleScript)

		first := s.edit(operator, bucket, label, token, token.named("spare"), task).up().succeeds()
		assert.NotContains(t, first.output+s.stack.RawState(), "hush-")
		s.plan().changesNothing()
		bucketID, tokenID, spareID := s.id("bucket"), s.id("token"), s.id("spare")
		s.v2.WritePoint(s.v2.OrgID, bucketID, time.Now())

		s.replace(bucket).fails("holds stored points")
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID, tokens+spareID)
		s.edit().up().fails("holds stored points")
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID, tokens+spareID)

		// One token is revoked while its bucket stays, and the other passes to the bucket's provider.
		s.edit(operator, bucket, token.named("heir").through("operator").importing(tokenID)).up().succeeds()
		assertStatus(t, s.v2, http.StatusNotFound, tokens+spareID)
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID)
		assert.Empty(t, notesIn(t, temporary))
	})
}

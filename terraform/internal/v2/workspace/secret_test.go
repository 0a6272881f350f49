package workspace_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// storedSecret has a query read the value, since the API returns only keys.
func storedSecret(s *testserver.Server, key string) string {
	return s.Flux(s.OrgID, fmt.Sprintf("import \"array\"\nimport \"influxdata/influxdb/secrets\"\narray.from(rows: [{v: secrets.get(key: %q)}])", key))
}

func TestSecretLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	const key = "api/100% key"
	path := "/api/v2/orgs/" + s.OrgID + "/secrets"
	stage := func(value string) acctest.Stage {
		return acctest.Stage{
			Config: hcl(s, "secret", fmt.Sprintf("key = %q\nvalue = %q", key, value)),
			Check:  func(acctest.Attributes) { assert.Contains(t, storedSecret(s, key), value) },
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_secret.it", Stages: []acctest.Stage{stage("first-value"), stage("second-value")}, Unreadable: []string{"value"},
		DeleteByHand: func(acctest.Attributes) { s.Call(http.MethodPost, path+"/delete", object{"secrets": []string{key}}) },
		Exists:       func(acctest.Attributes) bool { return s.Get(path).Get("secrets.0").Str == key },
	}.Run(t, s)
}

func TestSecretIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	s.Call(http.MethodPatch, "/api/v2/orgs/"+s.OrgID+"/secrets", object{"by/hand": "original"})
	config := values{"org_id": s.OrgID, "key": "by/hand"}
	require.ErrorContains(t, p.Create("secret", acctest.With(config, values{"value": "other"})).Err, s.OrgID+"/by%2Fhand")

	imported := p.Import("secret", s.OrgID+"/by/hand").OK(t)
	assert.False(t, p.Plan("secret", imported.State, config).OK(t).Changes)
	require.ErrorContains(t, p.Plan("secret", imported.State, acctest.With(config, values{"key": "moved"})).Err, "`value` is needed")
	assert.Contains(t, storedSecret(s, "by/hand"), "original")

	given := p.Apply("secret", imported.State, acctest.With(config, values{"value": "supplied"})).OK(t)
	p.Apply("secret", given.State, config).OK(t)
	assert.Contains(t, storedSecret(s, "by/hand"), "supplied")
	assert.JSONEq(t, fmt.Sprintf(`[{"id":%q,"org_id":%q,"key":"by/hand"}]`, imported.ID(), s.OrgID), p.Lookup("secrets", nil).OK(t).Get("secrets").Raw)

	var rivals sync.WaitGroup
	var winners atomic.Int32
	for range 4 {
		rivals.Go(func() {
			if p.Create("secret", values{"org_id": s.OrgID, "key": "contested", "value": "mine"}).Err == nil {
				winners.Add(1)
			}
		})
	}
	rivals.Wait()
	assert.EqualValues(t, 1, winners.Load())

	other := s.CreateOrg("other")
	orphan := p.Create("secret", values{"org_id": other, "key": "k", "value": "hidden"}).OK(t)
	s.Call(http.MethodDelete, "/api/v2/orgs/"+other, nil)
	assert.Nil(t, p.Read("secret", orphan.State).OK(t).State)
	p.Delete("secret", orphan.State).OK(t)
}

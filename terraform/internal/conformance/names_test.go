package conformance

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// awkward are pieces that mean something in a path, a query string, JSON or Flux.
var awkward = []string{
	"/", "../", "?", "&org=home", "#", "%", "%2F", "+", " ", ";", "=", "'", `\`, "${x}", "{", ") |> drop(", "//", "\t", "\n", "<b>", "é", "データ", "😀", "`",
}

func awkwardName(random *rand.Rand, pieces ...string) string {
	pieces = append(pieces, awkward...)
	name := unique()
	for range 1 + random.IntN(5) {
		name += pieces[random.IntN(len(pieces))]
	}
	return name + "z"
}

func TestAnyNameStaysText(t *testing.T) {
	t.Parallel()
	r, random := newRig(t, testserver.InfluxDB2(t)), rand.New(rand.NewPCG(7, 7))
	for range 12 {
		// The server refuses a double quote in a bucket's name.
		orgName, bucketName := awkwardName(random, `"`), awkwardName(random)
		org := r.provider.Create("organization", values{"name": orgName}).OK(t)
		config := values{"org_id": org.ID(), "name": bucketName}
		r.proxy.Inject(firstPost(testserver.DropReply))
		bucket := r.provider.Create("bucket", config).OK(t)
		assert.Equal(t, orgName, r.Get("/api/v2/orgs/"+org.ID()).Get("name").Str)
		assert.Equal(t, bucketName, r.Get("/api/v2/buckets/"+bucket.ID()).Get("name").Str)

		assert.Equal(t, org.ID(), r.provider.Import("organization", orgName).OK(t).ID())
		assert.Equal(t, bucket.ID(), r.provider.Import("bucket", orgName+"/"+bucketName).OK(t).ID())
		assert.Equal(t, bucket.ID(), r.provider.Lookup("bucket", config).OK(t).ID())
		assertFails(t, r.provider.Create("bucket", config).Err, bucket.ID())

		r.WritePoint(org.ID(), bucket.ID(), time.Now())
		assertFails(t, r.provider.Delete("bucket", bucket.State).Err, "holds stored points")
		assertFails(t, r.provider.Delete("organization", org.State).Err, "holds stored points")
		r.provider.Delete("organization", acctest.With(org.State, values{"force_destroy": true})).OK(t)
	}
	assert.Equal(t, []string{r.OrgID}, r.ids("/api/v2/orgs", "orgs.#.id"))
}

// The server is a fake that holds one organization with one bucket, since a real one is too slow to fuzz against.
func FuzzImportByOrgAndName(f *testing.F) {
	const orgID, bucketID = "00000000000000aa", "00000000000000bb"
	for _, seed := range [][2]string{{"home", "first"}, {"a/b", "c/d"}, {"/", "/"}, {"a&name=x", "100%"}, {"0123456789abcdef", "0123456789abcdef"}, {"é", " x "}} {
		f.Add(seed[0], seed[1])
	}
	var current atomic.Pointer[[2]string]
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		names, query := current.Load(), r.URL.Query()
		var reply any = values{"id": bucketID, "orgID": orgID, "name": names[1]}
		switch {
		case r.URL.Path == "/api/v2/buckets/"+bucketID:
		case r.URL.Path == "/api/v2/buckets" && query.Get("orgID") == orgID && query.Get("name") == names[1]:
			reply = values{"buckets": []any{reply}}
		case r.URL.Path == "/api/v2/orgs" && query.Get("org") == names[0]:
			reply = values{"orgs": []values{{"id": orgID, "name": names[0]}}}
		default:
			w.WriteHeader(http.StatusNotFound)
			reply = values{"code": "not found", "message": "not found"}
		}
		_ = json.NewEncoder(w).Encode(reply)
	}))
	f.Cleanup(fake.Close)
	f.Fuzz(func(t *testing.T, org, name string) {
		id := org + "/" + name
		if org == "" || name == "" || !utf8.ValidString(id) || strings.Count(id, "/") > 10 {
			return
		}
		provider := acctest.Connect(t, &testserver.Server{URL: fake.URL, Token: "token"})
		current.Store(&[2]string{org, name})
		require.Equal(t, bucketID, provider.Import("bucket", id).OK(t).ID())
		require.Error(t, provider.Import("bucket", id+"x").Err)
	})
}

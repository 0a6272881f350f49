package conformance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestUnusualReplies(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	testSizeLimits(t, s)
	testRedirects(t, s)
	testFalseAbsence(t, s)

	headers := values{"headers": values{"X-Gateway-Key": "Bearer " + secretValue}}
	for name, credentials := range map[string]values{"token": {}, "password": login(s)} {
		on(t, s, "an error quotes the request with its "+name, func(t *testing.T, r rig) {
			for _, path := range []string{"GET /api/v2/buckets", ""} {
				r = newRig(t, s, credentials, headers)
				r.proxy.Inject(testserver.On(path, quoteRequest))
				err := r.provider.Read("bucket", values{"id": r.BucketID}).Err
				require.ErrorContains(t, err, "[secret]")
				for _, request := range r.proxy.Seen() {
					_, authorization, _ := strings.Cut(request.Header.Get("Authorization"), " ")
					_, session, _ := strings.Cut(request.Header.Get("Cookie"), "=")
					assertNoSecret(t, err.Error(), authorization, session, r.Token, r.Password, secretValue)
				}
			}
		})
	}
}

// quoteRequest fails as a talkative gateway does.
func quoteRequest(w http.ResponseWriter, r *testserver.Request) {
	testserver.Answer(http.StatusInternalServerError, fmt.Sprintf("cannot serve %s %v %s", r.URL, r.Header, r.Content))(w, r)
}

func testSizeLimits(t *testing.T, s *testserver.Server) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(make([]byte, 40<<20))
	require.NoError(t, packer.Close())
	for name, fault := range map[string]testserver.Fault{
		"an endless reply":              testserver.Flood(1024),
		"a reply that announces 1 GB":   testserver.Answer(http.StatusOK, "{", "Content-Length", "1000000000"),
		"a reply that unpacks too much": testserver.Answer(http.StatusOK, packed.String(), "Content-Encoding", "gzip"),
	} {
		on(t, s, name, func(t *testing.T, r rig) {
			r.proxy.Inject(fault)
			assertFails(t, r.provider.Read("bucket", values{"id": r.BucketID}).Err, "limit of 32 MiB")
			assert.Len(t, r.proxy.Requests(), 1)
		})
	}
	on(t, s, "a large reply within the limit", func(t *testing.T, r rig) {
		description := strings.Repeat("0123456789", 100_000)
		made := r.provider.Create("bucket", acctest.With(r.bucket(unique()), values{"description": description})).OK(t)
		assert.True(t, description == r.provider.Read("bucket", made.State).Get("description").Str)
	})
	page := func(objects int) testserver.Fault {
		return testserver.Answer(http.StatusOK, `{"buckets":[`+strings.Repeat(`{"id":"1"},`, objects)+`{"id":"2"}]}`)
	}
	for name, c := range map[string]struct {
		fault testserver.Fault
		want  string
	}{
		"a listing that never ends":       {testserver.EndlessListing("buckets"), "limit of 100000 objects"},
		"one page of too many objects":    {page(100_000), "limit of 100000 objects"},
		"a listing that repeats its page": {page(100), "never ends"},
		"a short page that repeats":       {page(1), "never ends"},
	} {
		on(t, s, name, func(t *testing.T, r rig) {
			r.proxy.Inject(c.fault)
			assertFails(t, r.provider.Lookup("buckets", nil).Err, c.want)
		})
	}
}

func testRedirects(t *testing.T, s *testserver.Server) {
	for _, status := range []int{301, 302, 303, 307, 308} {
		on(t, s, fmt.Sprint("redirect ", status), func(t *testing.T, r rig) {
			to := func(target string) testserver.Fault {
				return func(w http.ResponseWriter, request *testserver.Request) {
					testserver.Answer(status, "", "Location", target+request.URL.Path+"?key="+secretValue)(w, request)
				}
			}
			elsewhere := testserver.NewProxy(t, s)
			otherHost := strings.Replace(r.proxy.Front.URL, "127.0.0.1", "localhost", 1)
			for _, target := range []string{elsewhere.Front.URL, otherHost} {
				r.proxy.Inject(to(target))
				for _, result := range []acctest.Result{r.provider.Read("bucket", values{"id": r.BucketID}), r.provider.Create("bucket", r.bucket(unique()))} {
					require.ErrorContains(t, result.Err, target)
					assertFails(t, result.Err, "is not followed", "`url`")
					assertNoSecret(t, result.Err.Error(), secretValue)
				}
				for _, request := range r.proxy.Seen() {
					assert.NotContains(t, request.Host, "localhost")
				}
			}
			assert.Empty(t, elsewhere.Requests())

			r.proxy.Inject(testserver.Nth(1, to("")))
			made := r.provider.Create("bucket", r.bucket(unique()))
			assert.Zero(t, r.proxy.Count("GET /api/v2/buckets"), "the POST became a GET")
			assert.Equal(t, status >= http.StatusTemporaryRedirect, made.Err == nil, "%v", made.Err)

			r.proxy.Inject(to(""))
			assertFails(t, r.provider.Read("bucket", values{"id": r.BucketID}).Err, "redirect")
		})
	}
}

func testFalseAbsence(t *testing.T, s *testserver.Server) {
	on(t, s, "a narrower token", func(t *testing.T, r rig) {
		narrow := acctest.Connect(t, r.As(r.CreateToken(r.OrgID, "read:labels")))
		for kind, config := range map[string]values{"organization": {"name": unique()}, "bucket": r.bucket(unique()), "authorization": r.token(unique())} {
			state := r.provider.Create(kind, config).OK(t).State
			assertFails(t, narrow.Read(kind, state).Err, "401", "`token`")
			assert.Error(t, narrow.Delete(kind, state).Err)
			assert.NotNil(t, r.provider.Read(kind, state).State)
		}
	})
	on(t, s, "a wrong path prefix", func(t *testing.T, r rig) {
		state := r.provider.Create("authorization", r.token(unique())).OK(t).State
		for _, prefix := range []string{"/influx", "/api/v2/influx"} {
			astray := acctest.Connect(t, s, values{"url": s.URL + prefix})
			assertFails(t, astray.Read("authorization", state).Err, "`url`")
			assertFails(t, astray.Delete("authorization", state).Err, "`url`")
		}
	})
	on(t, s, "a page in the query's stead proves no bucket empty", func(t *testing.T, r rig) {
		made := r.provider.Create("bucket", r.bucket(unique())).OK(t)
		r.WritePoint(r.OrgID, made.ID(), time.Now())
		for _, fault := range []testserver.Fault{testserver.WebPage(http.StatusOK), testserver.WebPage(http.StatusNotFound), testserver.Answer(http.StatusOK, "")} {
			r.proxy.Inject(testserver.On("POST /api/v2/query", fault))
			assertFails(t, r.provider.Delete("bucket", made.State).Err, "`force_destroy`")
		}
		assert.Equal(t, 1, r.CountPoints(r.OrgID, made.ID()))
	})
}

// It is not parallel, because it sets environment variables.
func TestTraceLogHoldsNoSecret(t *testing.T) {
	s, file := testserver.InfluxDB2(t), filepath.Join(t.TempDir(), "trace.log")
	t.Setenv("TF_LOG", "TRACE")
	t.Setenv("TF_ACC_LOG", "TRACE")
	t.Setenv("TF_ACC_LOG_PATH", file)
	proxy, token := testserver.NewProxy(t, s), ""
	config := acctest.Block(proxy.Front, fmt.Sprintf(`headers = { X-Gateway-Key = %q }`, secretValue)) +
		fmt.Sprintf(`resource "influxdb_authorization" "t" {
		  org_id          = %q
		  read_bucket_ids = [%q]
		}`, s.OrgID, s.BucketID)
	acctest.Run(t, s,
		resource.TestStep{PreConfig: func() { proxy.Inject(quoteRequest) }, Config: config, ExpectError: acctest.Fails("[secret]")},
		resource.TestStep{
			PreConfig: func() { proxy.Inject(firstPost(testserver.DropReply)) }, Config: config,
			Check: acctest.Then("influxdb_authorization.t", func(state acctest.Attributes) { token = state["token"] }),
		})
	log, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NotEmpty(t, token)
	assert.True(t, bytes.Contains(log, []byte("InfluxDB request failed")), "the log is not the provider's")
	for _, secret := range []string{s.Token, token, secretValue} {
		for _, entry := range regexp.MustCompile(`(?m)^\d{4}-\S+ \[`).Split(string(log), -1) {
			// The testing library logs the configuration that it is given.
			if !strings.Contains(entry, "sdk.helper_resource:") {
				assert.NotContains(t, entry, secret)
			}
		}
	}
}

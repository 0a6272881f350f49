package fakecloud_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
)

func TestTrafficThatBreaksTheSpecificationIsCaught(t *testing.T) {
	t.Parallel()
	testserver.Shared(t, fakecloud.Specification)
	check := func(target, body, answer string) error {
		r := httptest.NewRequest(http.MethodPost, target, strings.NewReader(body))
		r.Pattern = "POST " + r.URL.Path
		r.Header.Set("Content-Type", "application/json")
		reply := httptest.NewRecorder()
		reply.Header().Set("Content-Type", "application/json")
		reply.WriteHeader(http.StatusCreated)
		_, _ = reply.WriteString(answer)
		return fakecloud.Conforms(r, reply)
	}
	const script, made = `{"name":"a","script":"1","language":"flux","description":""}`, `{"name":"a","script":"1","orgID":"1"}`
	require.NoError(t, check("/api/v2/scripts", script, made))
	assert.ErrorContains(t, check("/api/v2/scripts", strings.Replace(script, "flux", "perl", 1), made), "language")
	assert.ErrorContains(t, check("/api/v2/scripts", script, script), "orgID")
	assert.ErrorContains(t, check("/api/v2/scripts?orgID=1", script, made), "no parameter")
	assert.ErrorContains(t, check("/api/v2/scrapers", script, made), "no such operation")
}

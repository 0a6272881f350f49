package settings

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pastedURLs = map[string]string{
	"\thttp://db:8086 \r\n":           "http://db:8086",
	"http://db:8086/":                 "http://db:8086",
	"HTTP://DB:8086/api/v2":           "http://db:8086",
	"https://db/api/v2/":              "https://db",
	"https://db/api/v3":               "https://db",
	"https://gateway/Influx/api/v2//": "https://gateway/Influx",
	"https://gateway/a%2Fb/":          "https://gateway/a%2Fb",
	"http://[::1]:8086/":              "http://[::1]:8086",
}

var refusedURLs = map[string]string{
	"localhost:8086":              "has no scheme",
	"ftp://db":                    "unsupported scheme",
	"http://":                     "not a valid address",
	"http://db:port":              "not a valid address",
	"http://db:80860":             "impossible port",
	"http://admin:hunter2@db":     "holds credentials",
	"http://admin:hunter2%@db":    "not a valid address",
	"http://db/query?p=hunter2":   "query or fragment",
	"admin:hunter2@db.example/db": "has no scheme",
}

func TestParseURLCleansWhatPeoplePaste(t *testing.T) {
	for text, want := range pastedURLs {
		got, err := ParseURL(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got.String())
	}
}

func TestParseURLNamesTheCauseWithoutQuotingIt(t *testing.T) {
	for text, cause := range refusedURLs {
		_, err := ParseURL(text)
		require.ErrorContains(t, err, cause, text)
		assert.Contains(t, err.Error(), "`url`")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzParseURL(f *testing.F) {
	for _, seeds := range []map[string]string{pastedURLs, refusedURLs} {
		for seed := range seeds {
			f.Add(seed)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		server, err := ParseURL(text)
		if err != nil {
			require.Contains(t, err.Error(), "`url`")
			return
		}
		again, err := ParseURL(server.String() + "/api/v2/")
		require.NoError(t, err)
		require.Equal(t, server.String(), again.String())

		request, err := http.NewRequest(http.MethodGet, server.String()+"/ping", nil)
		require.NoError(t, err)
		require.Equal(t, server.Hostname(), request.URL.Hostname())
		require.True(t, strings.HasSuffix(request.URL.Path, "/ping"))
		require.Nil(t, request.URL.User)
	})
}

package influx

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Redact hides each secret in the text, also in its JSON, Go and URL spellings. Very short values are left, as hiding
// them would garble ordinary words and so reveal them.
func Redact(text string, secrets []string) string {
	const shortestSecret = 4
	longestFirst := slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) })
	for _, secret := range longestFirst {
		if len(secret) < shortestSecret {
			break
		}
		encoded, _ := json.Marshal(secret)
		for _, spelling := range []string{secret, unquoted(string(encoded)), unquoted(strconv.Quote(secret)), url.QueryEscape(secret), url.PathEscape(secret)} {
			text = strings.ReplaceAll(text, spelling, "[secret]")
		}
	}
	return text
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// secretsOf adds the forms in which a request carries its credentials, which a gateway's error may quote.
func (t *Transport) secretsOf(r Request) []string {
	secrets := t.Settings.Secrets()
	if _, credential, found := strings.Cut(r.Header.Get("Authorization"), " "); found {
		secrets = append(secrets, credential)
	}
	for cookie := range strings.SplitSeq(r.Header.Get("Cookie"), "; ") {
		_, value, _ := strings.Cut(cookie, "=")
		secrets = append(secrets, value)
	}
	return secrets
}

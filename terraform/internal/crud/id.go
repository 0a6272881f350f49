package crud

import (
	"net/url"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

var idEscapes = strings.NewReplacer("%", "%25", "/", "%2F")

// JoinID makes one ID of several parts, which may hold any text: a slash within a part becomes %2F, a percent sign %25.
func JoinID(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = idEscapes.Replace(part)
	}
	return strings.Join(escaped, "/")
}

// idOf is the ID of an object whose key identifies it.
func idOf(key []string) string {
	if len(key) == 1 {
		return key[0]
	}
	return JoinID(key...)
}

// SplitID undoes JoinID. The form, such as "database/name", gives the number of parts and words the error.
func SplitID(id, form string) ([]string, error) {
	parts := strings.Split(id, "/")
	valid := len(parts) == strings.Count(form, "/")+1
	for i, part := range parts {
		text, err := url.PathUnescape(part)
		parts[i], valid = text, valid && err == nil && text != ""
	}
	if !valid {
		return nil, report.Fail(rules.InvalidInput,
			"%q does not have the form %s; within a part, write / as %%2F and %% as %%25", id, form)
	}
	return parts, nil
}

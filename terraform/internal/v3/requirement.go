package v3

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"
)

// requirement is a line for pip, in the forms whose outcome can be checked afterwards.
type requirement struct {
	name string
	// Either the versions or the origin may be set.
	versions *pep440.Specifiers
	origin   *url.URL
}

// installed is what plugins/packages.py tells of a package.
type installed struct{ Version, URL string }

// No name starts with a dash, which the server would hand to the installer as an option.
var requirementForm = regexp.MustCompile(
	`^([[:alnum:]](?:[\w.-]*[[:alnum:]])?) *(?:\[[\w., -]+\])? *(?:@ *(\S+)|((?:[<>]|[=!~]=)[\w<>=!~.*+, -]+))?$`,
)

// parseRequirement never quotes the text, whose address may hold a password.
func parseRequirement(text string) (requirement, error) {
	malformed := errors.New(
		`is not a requirement: write one package as "pandas", "pandas>=2.2,<3" or "tools @ https://example.com/tools-1.0-py3-none-any.whl", without options or markers`,
	)
	parts := requirementForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || strings.HasSuffix(parts[1], ".whl") {
		return requirement{}, malformed
	}
	r := requirement{name: normalName(parts[1])}
	if parts[2] != "" {
		origin, err := url.Parse(parts[2])
		if err != nil || origin.Scheme == "" {
			return r, malformed
		}
		r.origin = origin
	} else if parts[3] != "" {
		versions, err := pep440.NewSpecifiers(parts[3], pep440.WithPreRelease(true))
		if err != nil {
			return r, malformed
		}
		r.versions = &versions
	}
	return r, nil
}

var nameSeparators = regexp.MustCompile(`[-_.]+`)

func normalName(name string) string {
	return strings.ToLower(nameSeparators.ReplaceAllString(name, "-"))
}

func (r requirement) isMetBy(p installed) bool {
	version, err := pep440.Parse(p.Version)
	if err != nil {
		return false
	}
	if r.origin == nil {
		return r.versions == nil || r.versions.Check(version)
	}
	// The installer records an address without its credentials, its fragment and a repository's revision.
	from, err := url.Parse(p.URL)
	return err == nil && p.URL != "" && from.Host == r.origin.Host &&
		(from.Path == r.origin.Path || strings.HasPrefix(r.origin.Path, from.Path+"@"))
}

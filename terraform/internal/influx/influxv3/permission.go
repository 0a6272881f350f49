package influxv3

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// AdminPermissions is how the server lists a token that may do anything.
const AdminPermissions = "*:*:*"

// Permission is one entry of a resource token of Enterprise.
type Permission struct {
	Type    string   `json:"resource_type"`
	Names   []string `json:"resource_names"`
	Actions []string `json:"actions"`
}

const action = `(?:read|write|create|describe|delete)`

const permissionForm = `(db|system):((?:[\w/-]+|\*)(?:,(?:[\w/-]+|\*))*):(` + action + `(?:,` + action + `)*)`

var (
	onePermission = regexp.MustCompile(`^` + permissionForm + `$`)
	anyPermission = regexp.MustCompile(permissionForm)
)

// ParsePermission reads the form that the influxdb3 command takes.
func ParsePermission(text string) (Permission, error) {
	parts := onePermission.FindStringSubmatch(text)
	if parts == nil {
		return Permission{}, fmt.Errorf(`%q is not a permission: write type:names:actions, such as "db:signals,archive:read,write" or "system:health:read". `+
			"The actions are read, write, create, describe and delete", text)
	}
	p := Permission{parts[1], strings.Split(parts[2], ","), strings.Split(parts[3], ",")}
	switch system := p.Type == "system"; {
	case len(p.Names) > 1 && slices.Contains(p.Names, "*"):
		return p, fmt.Errorf("%q has * beside other names, which the server refuses: keep one or the other", text)
	case system && !allAmong(p.Actions, "read"):
		return p, fmt.Errorf("%q asks for more than read on the system, which can only be read: keep only read", text)
	case system && !allAmong(p.Names, "*", "health", "metrics", "ping", "ready"):
		return p, fmt.Errorf("%q names a part of the system that does not exist: use health, metrics, ping, ready or *", text)
	}
	return p, nil
}

func allAmong(words []string, allowed ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) })
}

// ListedPermissions splits a token's permissions. How the server joins them is not documented, so any punctuation may
// stand between them; anything else makes the listing unreadable.
func (t Token) ListedPermissions() (texts []string, readable bool) {
	texts = anyPermission.FindAllString(t.Permissions, -1)
	rest := anyPermission.ReplaceAllString(t.Permissions, "")
	return slices.Compact(slices.Sorted(slices.Values(texts))), len(texts) > 0 && strings.Trim(rest, " ,;|[]\"\n") == ""
}

// SamePermissions compares what two lists allow, however they group it.
func SamePermissions(a, b []string) bool { return slices.Equal(grantsOf(a), grantsOf(b)) }

// Rights words what a token may do. Without permissions it is an admin token.
func Rights(permissions []string) (rights []string) {
	for _, grant := range grantsOf(permissions) {
		rights = append(rights, "use "+grant)
	}
	if len(rights) == 0 {
		return []string{"do anything"}
	}
	return rights
}

func grantsOf(texts []string) (grants []string) {
	for _, text := range texts {
		p, err := ParsePermission(text)
		if err != nil {
			grants = append(grants, text)
		}
		for _, name := range p.Names {
			for _, action := range p.Actions {
				grants = append(grants, p.Type+":"+name+":"+action)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(grants)))
}

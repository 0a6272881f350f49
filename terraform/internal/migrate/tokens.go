package migrate

import (
	"regexp"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
)

// A series is a token, after the older ones that it has succeeded and that still work.
type series []*blueprint.Resource

func (t series) current() *blueprint.Resource { return t[len(t)-1] }

// addTokens makes one login of each series. Nothing on the server marks one, so it takes tokens for a series if they
// are alike in all that it shows.
func (s *setup) addTokens(tokens []*blueprint.Resource) {
	var labels []string
	namesakes := map[string][]series{}
	for _, token := range tokens {
		if isInactive(token) {
			s.leave("%s, which is inactive.", describe(token, "token"))
			continue
		}
		label := token.Inputs.Text("org_id") + " " + token.Inputs.Text("user_id") + " " + purposeOf(token)
		if namesakes[label] == nil {
			labels = append(labels, label)
		}
		namesakes[label] = withToken(namesakes[label], token)
	}
	for _, label := range labels {
		for _, t := range s.acrossNewRights(namesakes[label]) {
			s.addSeries(t)
		}
	}
}

// rotationMark stays in the description of a token whose rotation was cut short.
var rotationMark = regexp.MustCompile(` \(rotation [0-9a-f]{16}-\w+\)$`)

func purposeOf(token *blueprint.Resource) string {
	return rotationMark.ReplaceAllString(token.Inputs.Text("description"), "")
}

func withToken(all []series, token *blueprint.Resource) []series {
	i := slices.IndexFunc(all, func(t series) bool { return slices.Equal(grantsOf(t.current()), grantsOf(token)) })
	if i < 0 {
		return append(all, series{token})
	}
	all[i] = append(all[i], token)
	return all
}

// acrossNewRights joins the two sides of a rotation that came from a change of the permissions.
func (s *setup) acrossNewRights(namesakes []series) []series {
	if len(namesakes) != 2 {
		return namesakes
	}
	older, newer := namesakes[0], namesakes[1]
	// IDs grow with time.
	if purposeOf(newer[0]) == "" || !s.old.Successors[newer[0].ID] || older.current().ID > newer[0].ID {
		return namesakes
	}
	return []series{slices.Concat(older, newer)}
}

func (s *setup) addSeries(t series) {
	current := t.current()
	l := s.loginOf(current, "token")
	if len(t) > 1 {
		l.rotates, l.name = true, purposeOf(current)
		s.change("%s is one of %d that look like the old and new values of one rotating token, so they become one "+
			"rotating token. The server does not know its schedule: give it `rotateAfter` (`rotate_after` in HCL) "+
			"and `overlap`.",
			l.what, len(t))
	} else {
		s.change("**No rotation:** the old server does not show which tokens a program rotates, so such a token " +
			"becomes a plain one. To keep it rotating, declare it as a rotating token with its old schedule.")
	}
	s.logins = append(s.logins, l)
}

func (s *setup) addLegacyLogin(r *blueprint.Resource) {
	switch l := s.loginOf(r, "1.x login"); {
	case isInactive(r):
		s.leave("%s, which is inactive.", l.what)
	case r.Skip != "":
		s.leave("%s, which %s.", l.what, r.Skip)
	default:
		s.logins = append(s.logins, l)
	}
}

// A grant is one permission of a token. An empty id stands for all objects of the type, and an empty orgID for those
// of all organizations.
type grant struct{ action, kind, id, orgID string }

// grantsOf is sorted.
func grantsOf(r *blueprint.Resource) (grants []grant) {
	for _, action := range []string{"read", "write"} {
		for _, id := range r.Inputs.Texts(action + "_bucket_ids") {
			grants = append(grants, grant{action: action, kind: "buckets", id: id})
		}
	}
	for _, permission := range objectsOf(r.Inputs["permissions"]) {
		on, _ := permission["resource"].(blueprint.Fields)
		grants = append(grants, grant{permission.Text("action"), on.Text("type"), on.Text("id"), on.Text("org_id")})
	}
	slices.SortFunc(grants, func(a, b grant) int {
		return slices.Compare([]string{a.action, a.kind, a.id, a.orgID}, []string{b.action, b.kind, b.id, b.orgID})
	})
	return grants
}

func (s *setup) loginOf(r *blueprint.Resource, noun string) *login {
	l := &login{id: r.Kind + r.ID, name: r.Name, what: describe(r, noun)}
	grants := grantsOf(r)
	// An operator's token may write the buckets and the tokens of all organizations.
	l.admin = slices.Contains(grants, grant{action: "write", kind: "buckets"}) &&
		slices.Contains(grants, grant{action: "write", kind: "authorizations"})
	for _, g := range grants {
		l.beyond = l.beyond || g.kind != "buckets" || g.id == ""
		if g.kind != "buckets" {
			continue
		}
		stores := where(s.stores, func(b *store) bool {
			return g.id == b.id || g.id == "" && (g.orgID == "" || g.orgID == b.orgID)
		})
		if g.action == "read" {
			l.reads = append(l.reads, stores...)
		} else {
			l.writes = append(l.writes, stores...)
		}
	}
	return l
}

package rules

import (
	"testing"
)

func TestLinksExist(t *testing.T) {
	source := database("source")
	link := LinkTo("source", source.Kind, source.ID)
	user := raw.linking(link)
	user.Org = "home"
	unchecked, strict := user.linking(link), user.linking(link)
	unchecked.Links[0].Unchecked, strict.Links[0].SameOrg = true, true
	ownedBy := func(org string) fakeServer { return fakeServer{objects: map[Object]Found{source.Object: {Org: org}}} }
	ruleCases{
		"an object that exists": {step: creates(user), server: ownedBy("home")},
		"a missing object": {
			step: creates(user),
			want: "refuse missing-reference",
			says: "`source` names \"source\"",
		},
		"a missing object that is named twice": {
			step: creates(raw.linking(link, link)),
			want: "refuse missing-reference",
		},
		"a link that an update keeps": {step: updates(user, user), silent: true},
		"a link that a replacement keeps": {
			step: replaces(user, user),
			want: "refuse missing-reference",
		},
		"an object that no server shows": {step: creates(unchecked), silent: true},
		"an object that the run makes": {
			step:   creates(user),
			after:  []Step{creates(source)},
			silent: true,
		},
		"an object that is still only planned": {
			step:   creates(user).due(),
			before: []Step{creates(source)},
			want:   "refuse missing-reference",
		},
		"a new object with a secret name": {
			step:   creates(user),
			before: []Step{creates(database(""), secret(KeyPart))},
			want:   "unknown unanswered",
		},
		"another organization's object": {
			step:   creates(user),
			server: ownedBy("away"),
			want:   "warn other-organization",
		},
		"another organization's object that cannot work": {
			step:   creates(strict),
			server: ownedBy("away"),
			want:   "refuse other-organization",
		},
		"an object that may not be read": {
			step:   creates(user),
			server: failing("Find", errDown),
			want:   "unknown unanswered",
		},
		"a secret link beside a missing object": {
			step: creates(user, secret(LinksPart)),
			want: "refuse missing-reference, unknown value-unseen",
		},
		"an unknown link to what the run makes": {
			step:   creates(raw, unknownLink("database")),
			before: []Step{creates(source)},
		},
		"an unknown link to what a stack may make": {
			step:   creates(raw, unknownLink("database")),
			before: []Step{updates(source, source).of(Kind{HoldsOthers: true})},
		},
		"an unknown link to something else": {
			step: creates(raw, unknownLink("database")),
			want: "unknown value-unseen",
		},
		"an unknown link beside a rotation": {
			step:   creates(raw, unknownLink("database")),
			before: []Step{updates(source, source).of(Kind{HoldsOthers: true, Rotates: true})},
			want:   "unknown value-unseen",
		},
		"an unknown script beside a new object": {
			step:   creates(raw, unknownLink("")),
			before: []Step{creates(source)},
		},
		"an unknown script alone": {
			step: creates(raw, unknownLink("")),
			want: "unknown value-unseen",
		},
	}.run(t, linksExist)
}

package rules

import (
	"slices"
	"testing"
)

func TestReportBrokenCredential(t *testing.T) {
	may := func(name string, rights ...string) Profile {
		p := named("token", "5", name).linking(LinkTo("buckets", raw.Kind, raw.ID))
		p.Permits = func() []string { return slices.Clone(rights) }
		return p
	}
	token, reader := may("t", "read bucket 1", "write bucket 1"), may("t", "read bucket 1")
	server := fakeServer{live: token, objects: map[Object]Found{raw.Object: {Name: "raw"}}}
	login, rotating := Kind{SignsIn: true}, Kind{HoldsOthers: true, Rotates: true}
	ruleCases{
		"no credential": {step: deletes(raw), silent: true},
		"a deletion": {
			step:   deletes(token),
			server: server,
			want:   "warn credential-ends",
			says:   `It lets them read bucket "raw", write bucket "raw"`,
			harm:   BreaksCredential,
		},
		"a replacement": {
			step:   replaces(token, token),
			server: server,
			want:   "warn token-changes",
			harm:   BreaksCredential,
		},
		"a deactivation": {
			step:   updates(token, token.inactive()),
			server: server,
			want:   "warn credential-ends",
			harm:   BreaksCredential,
		},
		"one that was deactivated by hand": {
			step:   updates(token, token.inactive()),
			server: fakeServer{live: token.inactive()},
		},
		"one that was activated by hand": {
			step:   updates(token.inactive(), token.inactive()),
			server: server,
			want:   "warn credential-ends",
			harm:   BreaksCredential,
		},
		"a secret status": {
			step:   updates(token, token, secret(StatusPart)),
			server: server,
			want:   "unknown value-unseen",
		},
		"more rights": {step: updates(reader, token), server: server},
		"fewer rights": {
			step:   updates(token, reader),
			server: server,
			want:   "warn rights-lost",
			says:   `will no longer let its clients write bucket "raw"`,
			harm:   BreaksCredential,
		},
		"secret rights": {
			step:   updates(token, reader, secret(ModelPart)),
			server: server,
			want:   "unknown value-unseen",
		},
		"fewer rights after a rotation": {
			step:   updates(token, reader).of(rotating),
			server: server,
		},
		"a retirement": {
			step:   updates(token, token).of(rotating).with(Effects{Retires: []string{"4"}}),
			server: server,
			want:   "warn token-retires",
			harm:   BreaksCredential,
		},
		"a new password": {
			step:   updates(token, token).of(login).with(Effects{SetsPassword: true}),
			server: server,
			want:   "warn login-changes",
			harm:   BreaksCredential,
		},
		"an inactive login's password": {
			step:   updates(token, token).of(login).with(Effects{SetsPassword: true}),
			server: fakeServer{live: token.inactive()},
		},
		"a login's new name": {
			step:   updates(reader, may("new", "read bucket 1")).of(login),
			server: server,
			want:   "warn login-changes",
			says:   `renamed to "new"`,
			harm:   BreaksCredential,
		},
	}.run(t, reportBrokenCredential)
}

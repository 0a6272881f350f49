package pulumicli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

type fates = map[string]shim.Fate

const bucketType = "influxdb:index/bucket:Bucket"

// stackFor has an organization with two buckets, of which the first has a token.
func stackFor(t *testing.T, command string, variables map[string]string, edit func(entries []Entry)) *Stack {
	t.Helper()
	options, err := ParseOptions(strings.Fields(command), func(name string) string { return variables[name] })
	require.NoError(t, err)
	entry := func(name, token string, dependencies ...string) Entry {
		return Entry{URN: "urn:" + name, ID: name, Type: token, Provider: "urn:default::1", Dependencies: dependencies}
	}
	entries := []Entry{
		entry("org", "influxdb:index/organization:Organization"),
		entry("raw", bucketType, "urn:org"),
		entry("idle", bucketType, "urn:org"),
		entry("token", "influxdb:index/authorization:Authorization", "urn:raw"),
	}
	if edit != nil {
		edit(entries)
	}
	return &Stack{options, entries}
}

func fatesIn(outlook *shim.Outlook) fates {
	all := fates{}
	for _, resource := range outlook.Resources {
		all[strings.TrimPrefix(resource.Name, "urn:")] = resource.Fate
	}
	return all
}

func TestWhatARunDeletesLast(t *testing.T) {
	const stays, goes = shim.Stays, shim.Deleted
	all := fates{"org": goes, "raw": goes, "idle": goes, "token": goes}
	onlyToken := fates{"org": stays, "raw": stays, "idle": stays, "token": goes}
	declared := Seen{Declared: true}
	for name, c := range map[string]struct {
		command   string
		variables map[string]string
		edit      func(entries []Entry)
		progress  Progress
		want      fates
		protected string
	}{
		"a destroy":             {command: "--non-interactive destroy -yf -m target --color never", want: all},
		"a target":              {command: "destroy -yt urn:token", want: onlyToken},
		"a target by wildcards": {command: "destroy --target=**:t*n", want: onlyToken},
		"a star and a colon":    {command: "destroy -t *idle -t urn:token", want: onlyToken},
		"a target from the environment": {
			command: "destroy", variables: map[string]string{"PULUMI_OPTION_TARGET": "urn:x,urn:token"}, want: onlyToken,
		},
		"a target with dependents": {
			command: "destroy --target urn:raw --target-dependents",
			want:    fates{"org": stays, "raw": goes, "idle": stays, "token": goes},
		},
		"an exclusion": {
			command: "destroy -x urn:raw",
			want:    fates{"org": stays, "raw": stays, "idle": goes, "token": goes},
		},
		"a protected resource": {
			command: "destroy", edit: func(e []Entry) { e[1].Protect = true }, want: all, protected: "urn:raw",
		},
		"one that is excluded": {
			command: "destroy --exclude-protected",
			edit:    func(e []Entry) { e[1].Protect, e[2].Protect = true, true },
			want:    onlyToken,
		},
		"retainOnDelete and deletedWith": {
			command: "destroy",
			edit:    func(e []Entry) { e[1].RetainOnDelete, e[2].DeletedWith = true, "urn:org" },
			want:    fates{"org": goes, "raw": stays, "idle": shim.DeletedWith, "token": goes},
		},
		"a removal, beside a resource with an alias": {
			command: "up",
			progress: Progress{
				ByURN: map[string]Seen{"urn:org": declared, "urn:renamed": declared},
				Kept:  map[Object]bool{{bucketType, "raw"}: true},
			},
			want: fates{"idle": goes, "token": goes},
		},
		"the old half of a replacement": {
			command: "up",
			progress: Progress{ByURN: map[string]Seen{
				"urn:org": declared, "urn:idle": declared, "urn:raw": {Declared: true, Anew: true, Created: true, NewID: "new"},
			}},
			want: fates{"raw": shim.Replaced, "token": goes},
		},
		"another provider's resource": {
			command: "up",
			edit:    func(e []Entry) { e[1].Provider = "urn:other::2" },
			want:    fates{"org": goes, "raw": shim.Elsewhere, "idle": goes, "token": goes},
		},
		"one that its provider has not been given": {
			command:  "up",
			edit:     func(e []Entry) { e[1].Provider = "urn:other::2" },
			progress: Progress{}.With(map[string]Progress{"2": {}}),
			want:     all,
		},
		"ones that it has been given, or has deleted": {
			command: "up",
			edit:    func(e []Entry) { e[0].Provider, e[1].Provider, e[2].Provider = "o::2", "o::2", "o::2" },
			progress: Progress{}.With(map[string]Progress{"2": {
				ByURN: map[string]Seen{"urn:org": declared},
				Kept:  map[Object]bool{{bucketType, "raw"}: true},
				Gone:  map[Object]bool{{bucketType, "idle"}: true},
			}}),
			want: fates{"token": goes},
		},
		"one whose object it still reads": {
			command: "up",
			edit: func(e []Entry) {
				e[1].Provider, e[2].Provider, e[2].ID, e[2].External = "o::2", "o::2", "raw", true
			},
			progress: Progress{}.With(map[string]Progress{"2": {}}),
			want:     fates{"org": goes, "raw": shim.Elsewhere, "token": goes},
		},
		"an object that another provider keeps too": {
			command:  "up",
			edit:     func(e []Entry) { e[2].Provider, e[2].ID = "o::2", "raw" },
			progress: Progress{}.With(map[string]Progress{"2": {ByURN: map[string]Seen{"urn:idle": declared}}}),
			want:     fates{"org": goes, "raw": goes, "idle": stays, "token": goes},
		},
	} {
		t.Run(name, func(t *testing.T) {
			stack := stackFor(t, c.command, c.variables, c.edit)
			outlook := stack.FinalOutlook(stack.Entries[3], c.progress)
			assert.Equal(t, c.want, fatesIn(outlook))
			assert.Equal(t, c.protected, outlook.Protected)
		})
	}
}

func TestAnObjectThatTheStateHasForgottenSeesTheOtherDeletions(t *testing.T) {
	stack, forgotten := stackFor(t, "up", nil, nil), Object{bucketType, "viewed"}
	stack.Entries = append(stack.Entries, Entry{URN: "urn:default", ID: "1", Type: "pulumi:providers:influxdb"})
	_, found := stack.Find("2", "urn:viewed", forgotten)
	assert.False(t, found, "the state is another stack's")

	deleted, found := stack.Find("1", "urn:viewed", forgotten)
	require.True(t, found)
	assert.Equal(t, shim.Deleted, fatesIn(stack.FinalOutlook(deleted, Progress{}))["raw"])
}

func TestWhatAnEarlyDeletionMakesWayFor(t *testing.T) {
	stack := stackFor(t, "up --replace urn:raw", nil, nil)
	progress := Progress{ByURN: map[string]Seen{
		"urn:org":   {Declared: true},
		"urn:raw":   {Declared: true, Anew: true},
		"urn:token": {Cascades: true},
	}}
	assert.Equal(t, fates{"raw": shim.Replaced, "idle": shim.Awaited, "token": shim.Replaced},
		fatesIn(stack.EarlyOutlook(stack.Entries[3], progress)))
}

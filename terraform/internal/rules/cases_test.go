package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const day = duration.Day

// pulumi is any engine but Terraform's.
type pulumi struct{ dialect.Terraform }

// ruleCase is one step for a rule to judge. Its engine is Terraform unless it names another.
type ruleCase struct {
	step   Step
	server fakeServer
	// before and after are the run's other steps. All are entered before the rule runs.
	before, after []Step
	// want has the severity and the code of each finding, as in "refuse key-taken, warn token-changes".
	want string
	// says is a part of the findings' texts, and harm is the first one's.
	says string
	harm Harm
	// silent tells that the server must be asked nothing.
	silent bool
}

type ruleCases map[string]ruleCase

func (cases ruleCases) run(t *testing.T, rule Rule) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			run := c.enter()
			findings, err := rule(t.Context(), &c.step, run)
			if err != nil {
				findings = append(findings, FindingOf(err))
			}
			c.verify(t, findings)
		})
	}
}

func (c *ruleCase) enter() *Run {
	run := &Run{}
	c.step.Server, c.step.Holder.ID = &c.server, "own"
	if c.step.Engine == nil {
		c.step.Engine = dialect.Terraform{}
	}
	for i, step := range slices.Concat(c.before, []Step{c.step}, c.after) {
		if step.Holder.ID == "" {
			step.Holder.ID, step.Holder.Resource = fmt.Sprint(i), "other"
		}
		run.Enter(&step)
	}
	return run
}

func (c *ruleCase) verify(t *testing.T, findings []Finding) {
	t.Helper()
	severities := map[Severity]string{Refuse: "refuse", Skip: "skip", Warn: "warn", Unknown: "unknown"}
	var verdicts, texts []string
	for _, finding := range findings {
		verdicts = append(verdicts, severities[finding.Severity]+" "+string(finding.Code))
		texts = append(texts, finding.Error())
	}
	assert.Equal(t, c.want, strings.Join(verdicts, ", "), texts)
	assert.Contains(t, strings.Join(texts, "\n"), c.says)
	if len(findings) > 0 {
		assert.Equal(t, c.harm, findings[0].Harm)
	}
	if c.silent {
		assert.Empty(t, c.server.asked)
	}
}

// bucketKind has IDs from the server. databaseKind has its name for its ID.
var (
	bucketKind   = Kind{Name: "bucket", Key: []string{"name"}, KeyedAmong: "bucket", ServerGivesID: true}
	databaseKind = Kind{Name: "database", Key: []string{"name"}, KeyedAmong: "database"}
)

func named(kind, id, name string) Profile {
	return Profile{Object: Object{kind, id}, Subject: fmt.Sprintf("%s %q", kind, name), Name: name, Key: []string{name}}
}

func bucket(id, name string) Profile { return named("bucket", id, name) }
func database(name string) Profile   { return named("database", name, name) }

// raw is the bucket that most cases are about.
var raw = bucket("1", "raw")

func (p Profile) keeping(retention time.Duration) Profile {
	p.Retention.Duration = retention
	return p
}

func (p Profile) linking(links ...Link) Profile {
	p.Links = links
	return p
}

func (p Profile) within(parent Profile) Profile {
	return p.linking(Link{Ref{Attribute: "parent", Kind: parent.Kind, Within: true}, parent.Object})
}

func (p Profile) inactive() Profile {
	p.Inactive = true
	return p
}

func kindOf(p Profile) Kind {
	if p.Kind == databaseKind.Name {
		return databaseKind
	}
	return bucketKind
}

func keeps(p Profile) Step   { return Step{Kind: kindOf(p), Action: Keep, Prior: p} }
func deletes(p Profile) Step { return Step{Kind: kindOf(p), Action: Delete, Prior: p} }

func creates(p Profile, unseen ...Unseen) Step {
	return Step{Kind: kindOf(p), Action: Create, Plan: NewPlan(p, unseen...)}
}

func updates(from, to Profile, unseen ...Unseen) Step {
	return Step{Kind: kindOf(from), Action: Update, Prior: from, Plan: NewPlan(to, unseen...)}
}

func replaces(from, to Profile, unseen ...Unseen) Step {
	return Step{Kind: kindOf(from), Action: Replace, Prior: from, Plan: NewPlan(to, unseen...)}
}

// shortens is an update of raw's retention from 30 days to 7. thirtyDays is its server.
func shortens() Step { return updates(raw.keeping(30*day), raw.keeping(7*day)) }

var thirtyDays = fakeServer{live: raw.keeping(30 * day)}

func (s Step) due() Step {
	s.Due = true
	return s
}

func (s Step) incidental() Step {
	s.Incidental = true
	return s
}

func (s Step) creatingFirst() Step {
	s.CreatesFirst = true
	return s
}

func (s Step) underPulumi() Step {
	s.Engine = pulumi{}
	return s
}

func (s Step) of(kind Kind) Step {
	s.Kind = kind
	return s
}

func (s Step) with(effects Effects) Step {
	s.Effects = effects
	return s
}

func (s Step) given(consent Consent) Step {
	s.Consent = consent
	return s
}

func (s Step) in(org DefaultOrg) Step {
	org.Attribute = "org_id"
	s.DefaultOrg = &org
	return s
}

func secret(feeds Parts) Unseen { return Unseen{Attribute: "hidden", Secret: true, Feeds: feeds} }

// unknownLink is an attribute that will name an object of a kind.
func unknownLink(kind string) Unseen {
	return Unseen{Attribute: "link", Feeds: LinksPart, Ref: Ref{Attribute: "link", Kind: kind}}
}

// storeOf holds one point of each age.
func storeOf(p Profile, ages ...time.Duration) Store {
	return Store{
		Object:      p.Object,
		What:        p.Subject,
		HoldsPoints: func(context.Context) (bool, error) { return len(ages) > 0, nil },
		Span: func(_ context.Context, before time.Time) (span influx.Span, err error) {
			for _, age := range ages {
				at := time.Now().Add(-age)
				if at.Before(before) {
					span = span.With(at, at)
				}
			}
			return span, nil
		},
	}
}

func failingStore(p Profile, err error) Store {
	return Store{
		Object:      p.Object,
		What:        p.Subject,
		HoldsPoints: func(context.Context) (bool, error) { return false, err },
		Span:        func(context.Context, time.Time) (influx.Span, error) { return influx.Span{}, err },
	}
}

func holding(stores ...Store) fakeServer { return fakeServer{stores: stores} }

func failing(method string, err error) fakeServer { return fakeServer{fails: failures{method: err}} }

package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func (in input) String() string { return strings.Join(slices.Sorted(maps.Keys(in.Set)), ",") }

// inputs are the sample's, and those that follow from the Spec.
func (s *subject) inputs() []input {
	inputs := slices.Clone(s.Inputs)
	if s.spec.Is(crud.HasLabels) {
		inputs = append(inputs, input{Set: values{"label_ids": []any{"${label.id}", "${label#2.id}"}}})
	}
	for _, secret := range s.spec.Attrs().WriteOnly() {
		const value = "${secret}-write-only"
		inputs = append(inputs, input{Set: values{secret: nil, secret + "_wo": value, secret + "_wo_version": 1}, Shows: texts{value}, Hidden: true})
	}
	return inputs
}

func (s *subject) inputsTakeEffect(t *testing.T) {
	for _, in := range s.inputs() {
		edition := cmp.Or(in.Server, s.Server)
		s.tryOn(t, edition, in.String()+" on create", func(_ *testing.T, c *trial) { c.createWith(in) })
		s.tryOn(t, edition, in.String()+" on update", func(_ *testing.T, c *trial) { c.updateTo(in) })
	}
}

func (c *trial) createWith(in input) {
	accepted := c.eavesdrop()
	made := c.create(in.Set).OK(c.t)
	c.assertShows(in, accepted)
	c.assertSettled(made, c.config(in.Set))
	for _, secret := range c.spec.Attrs().WriteOnly() {
		if twin, given := c.config(in.Set)[secret+"_wo"].(string); given {
			assert.NotContains(c.t, fmt.Sprint(made.State), twin, "state holds a write-only value")
		}
	}
	if !c.spec.Is(crud.Bootstrapping) && !in.Hidden && !c.Unreadable {
		c.leavesUndeclaredAlone(in, made)
	}
}

// updateTo makes the change in Pulumi's order of replacement, and takes it back in Terraform's.
func (c *trial) updateTo(in input) {
	t, plain, changed := c.t, c.config(c.consenting()), c.config(c.consenting(), in.Set)
	before := c.apply(nil, plain).OK(t)
	c.assertLacks(in, "before the change, so it proves nothing")
	accepted := c.eavesdrop()
	after := c.up(before.Held(), changed)
	if in.Refused != "" {
		assertFails(t, after.Err, in.Refused)
		c.assertSettled(before, plain)
		return
	}
	require.True(t, after.OK(t).Changes)
	c.assertShows(in, accepted)
	c.assertSettled(after, changed)
	if c.spec.Attrs().Named(crud.Token) != "" {
		c.assertWarnedOfNewValue(before, after, in)
	}
	if in.Stays {
		return
	}

	c.assertSettled(c.apply(after.Held(), plain).OK(t), plain)
	c.assertLacks(in, "after the change was taken back")
	rotated := c.spec.Is(crud.Rotating) && before.State[c.spec.Attrs().Named(crud.Token)] != after.State[c.spec.Attrs().Named(crud.Token)]
	if c.restart(testserver.Pass); !in.Hidden && !c.Unreadable && !rotated {
		// To the earlier state, that was a change made by hand. A rotation is not: it leaves the earlier token as it was.
		drifted := c.provider.Read(c.Kind, after.Held()).OK(t)
		assert.True(t, drifted.State == nil || c.provider.Plan(c.Kind, drifted.Held(), changed).OK(t).Changes, "a refresh shows no drift")
	}
}

// eavesdrop restarts the provider, and returns a function for the text of the requests that the server has accepted since.
func (c *trial) eavesdrop() func() string {
	accepted := &traceLog{}
	c.restart(overheard(accepted))
	return accepted.String
}

func overheard(accepted *traceLog) testserver.Fault {
	return testserver.Rewrite(func(r *testserver.Request, reply *httptest.ResponseRecorder) {
		if reply.Code < http.StatusMultipleChoices {
			form, _ := url.ParseQuery(string(r.Content)) // Most bodies are no form.
			fmt.Fprintln(accepted, r.Method, r.URL, string(r.Content), form)
		}
	})
}

// evidence is what the input adds to the server's answers, and what only the requests can show.
func (c *trial) evidence(in input) (shown, sent []string) {
	templates := slices.Clone(in.Shows)
	if templates == nil {
		for _, leaf := range leaves(in.Set) {
			if !slices.Contains(leaves(c.Config), leaf) {
				templates = append(templates, asInJSON(leaf))
			}
		}
	}
	require.NotEmpty(c.t, templates, "the input sets no new value, so it needs `shows`")
	for _, template := range templates {
		if in.Hidden && (in.Shows != nil || strings.Contains(template, "${secret}")) {
			sent = append(sent, c.text(template))
		} else {
			shown = append(shown, c.text(template))
		}
	}
	return shown, sent
}

func asInJSON(leaf any) string {
	quoted := strconv.Quote(fmt.Sprint(leaf))
	return quoted[1 : len(quoted)-1]
}

// whole matches the text, but not as digits within a longer number, an ID or a time.
func whole(text string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(text)
	if strings.TrimLeft(text, "0123456789") != text {
		pattern = `(^|[^\w.])` + pattern
	}
	if strings.TrimRight(text, "0123456789") != text {
		pattern += `\b`
	}
	return regexp.MustCompile(pattern)
}

// assertShows needs accepted only for an input that is Hidden.
func (c *trial) assertShows(in input, accepted func() string) {
	c.t.Helper()
	shown, sent := c.evidence(in)
	answer := c.ask(c.Shown)
	for _, text := range shown {
		assert.Regexp(c.t, whole(text), answer, "the server does not show it")
	}
	for _, text := range sent {
		assert.Regexp(c.t, whole(text), accepted(), "no request took it to the server")
	}
}

func (c *trial) assertLacks(in input, when string) {
	c.t.Helper()
	shown, _ := c.evidence(in)
	answer := c.ask(c.Shown)
	for _, text := range shown {
		assert.NotRegexp(c.t, whole(text), answer, "the server shows it %s", when)
	}
}

// assertShowsFixedInputs looks for what Config alone gives a value, in the server's answers or the questions that found the object.
func (c *trial) assertShowsFixedInputs() {
	questions := slices.Concat(c.Listed, c.Shown)
	found := c.text(strings.Join(questions, " ")) + c.ask(questions)
	for name, value := range c.config() {
		if !c.changes(name) && c.Unsent[name] == "" && c.spec.Attrs()[name].Replace {
			for _, leaf := range leaves(value) {
				assert.Contains(c.t, found, asInJSON(leaf), "the server does not show %s", name)
			}
		}
	}
}

// harmless is the sample's Edit, as far as it leaves the input alone.
func (s *subject) harmless(in input) values {
	edit := acctest.With(s.Edit, nil)
	maps.DeleteFunc(edit, func(name string, _ any) bool { return in.Set[name] != nil })
	return edit
}

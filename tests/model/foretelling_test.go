package model

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// forecast holds the kinds of findings that influxdb-check had for a command's plan. It is nil if there was no plan.
type forecast map[string]bool

// race stands for a will-be-refused that says that it may go either way.
const race = "race"

// foretell is for the real engines, as only they write plans.
func (h *history) foretell(c command) forecast {
	switch h.engine.(type) {
	case *simulatedPulumi, *simulatedTerraform:
		return nil
	}
	if c.verb == refresh {
		return nil
	}
	plan := h.engine.preview(h.program, c).document
	if plan == "" {
		return nil
	}
	env := terraformtest.Environment(h.proxy.Front)
	env[settings.ForceDestroyVariable] = c.consentValue()
	checked := terraformtest.Check(h.t, plan, env, "--format", "json")
	if !gjson.Valid(checked.Stdout) {
		h.check([]string{"influxdb-check failed: " + checked.Stderr})
	}
	foretold := forecast{}
	for _, finding := range gjson.Get(checked.Stdout, "findings").Array() {
		inRace := strings.Contains(finding.Get("message").Str, "in a race with the deletion")
		for _, kind := range append(finding.Get("causes").Array(), finding.Get("kind")) {
			if inRace && kind.Str == "will-be-refused" {
				foretold[race] = true
			} else {
				foretold[kind.Str] = true
			}
		}
		h.note("foretold", oneLine(finding.Raw))
	}
	h.tally.foretold.Add(1)
	if foretold["not-checked"] {
		h.tally.doubted.Add(1)
	}
	return foretold
}

// foreseeable are the refusals that the command is to find: the guard's, a taken name, and an object that another resource holds.
var foreseeable = regexp.MustCompile(`INFLUXDB_FORCE_DESTROY=|already exists|out of state`)

// lostRace is the one refusal that a foretold race accounts for.
var lostRace = regexp.MustCompile(`already exists|but that is taken`)

// judge lists where the command did not do as foretold. A run that fails may stop short of a loss, and a doubt excuses silence.
func (f forecast) judge(r result) (untrue []string) {
	if f == nil {
		return nil
	}
	completed := r.failure == ""
	compare := func(kind string, happened, mustHappen bool) {
		if happened && !f[kind] && !f["not-checked"] || !happened && f[kind] && mustHappen {
			untrue = append(untrue, fmt.Sprintf("influxdb-check: %s is foretold: %t, and happened: %t", kind, f[kind], happened))
		}
	}
	compare("deletes-points", len(r.emptied) > 0, completed)
	// A token that stays can lose its bucket.
	compare("breaks-credential", len(r.revoked) > 0, completed && !r.storeDeleted)
	compare("expires-points", f["expires-points"] && len(r.shortened) > 0, completed)
	unexplained := r.failure
	if f[race] {
		unexplained = lostRace.ReplaceAllString(unexplained, "")
	}
	compare("will-be-refused", r.refused() && (f["will-be-refused"] || foreseeable.MatchString(unexplained)), completed)
	return untrue
}

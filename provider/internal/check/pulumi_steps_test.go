package check

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

const bucketURN = "urn:pulumi:s::p::influxdb:index/bucket:Bucket::"

func stepOf(op, name string, old, next *pulumiState) pulumiStep {
	complete := func(state *pulumiState) *pulumiState {
		if state == nil {
			return nil
		}
		full := *state
		full.Type, full.Provider = typeIn(bucketURN), "urn:pulumi:s::p::pulumi:providers:influxdb::default::1"
		return &full
	}
	return pulumiStep{Op: op, URN: bucketURN + name, OldState: complete(old), NewState: complete(next)}
}

// outline has each change as its action and its object's ID, and then each doubt.
func outline(steps ...pulumiStep) string {
	p := pulumiPreview{Steps: steps}.convert()
	actions := map[review.Action]string{}
	for op, action := range ownActions {
		actions[action] = op
	}
	var parts []string
	for _, change := range p.Changes {
		part := strings.TrimSpace(actions[change.Action] + " " + change.Before["id"].(string))
		if change.Incidental {
			part += " incidentally"
		}
		parts = append(parts, part)
	}
	for _, failure := range p.failures {
		parts = append(parts, string(failure.Code))
	}
	return strings.Join(parts, ", ")
}

func TestEachSequenceOfStepsHasItsChanges(t *testing.T) {
	step := func(op string, old, next *pulumiState) pulumiStep { return stepOf(op, "raw", old, next) }
	var (
		stored   = &pulumiState{ID: "a"}
		outgoing = &pulumiState{ID: "a", Delete: true}
		leftover = &pulumiState{ID: "z", Delete: true}
		imported = &pulumiState{ID: "b", ImportID: "iot/b"}
		external = &pulumiState{ID: "b", External: true}
		planned  = &pulumiState{}
		aliased  = &pulumiState{ID: "a", URN: bucketURN + "former", Delete: true}
	)
	for _, c := range []struct {
		want  string
		steps []pulumiStep
	}{
		{"delete a, same b", []pulumiStep{step("replace", outgoing, imported)}},
		{"delete a, update b", []pulumiStep{step("update", imported, planned), step("replace", outgoing, imported)}},
		{"replace b", []pulumiStep{step("replace", imported, &pulumiState{ImportID: "iot/b"})}},
		{"delete a, same b", []pulumiStep{step("replace", outgoing, external), step("delete-replaced", outgoing, nil)}},
		{"same b", []pulumiStep{step("replace", external, imported)}},
		{"create", []pulumiStep{step("replace", external, planned)}},
		{"create", []pulumiStep{step("replace", &pulumiState{ID: "a", RetainOnDelete: true}, planned)}},
		{"delete z, replace a", []pulumiStep{
			step("replace", outgoing, planned), step("delete-replaced", leftover, nil),
		}},
		{"replace a", []pulumiStep{
			step("replace", aliased, planned), stepOf("delete-replaced", "former", aliased, nil),
		}},
		{"delete a", []pulumiStep{step("delete-replaced", stored, nil)}},
		{"delete a", []pulumiStep{step("same", stored, planned), step("delete", stored, nil)}},
		{"create", []pulumiStep{step("delete", stored, nil), step("create", nil, planned)}},
		{"update a, unknown-step", []pulumiStep{step("replace", stored, planned), step("update", stored, planned)}},
		{"unknown-step", []pulumiStep{step("create-replacement", stored, planned)}},
	} {
		assert.Equal(t, c.want, outline(c.steps...), opsOf(c.steps))
	}
}

func TestDeletedWithCountsOnlyWhenTheEngineHonoursIt(t *testing.T) {
	attached := stepOf("delete", "attached", &pulumiState{ID: "b", DeletedWith: bucketURN + "anchor"}, nil)
	anchor := &pulumiState{ID: "a"}
	assert.Equal(t, "delete b", outline(attached))
	assert.Equal(t, "delete b incidentally, delete a", outline(attached, stepOf("delete", "anchor", anchor, nil)))
	deletingFirst := stepOf("replace", "anchor", anchor, &pulumiState{})
	deletingFirst.ReplaceReasons = []string{"orgId"}
	assert.Equal(t, "replace a, delete b", outline(deletingFirst, attached))
}

func TestAFailedPreviewsRefusalKeepsItsCode(t *testing.T) {
	for message, code := range map[string]review.Code{
		"error: diffing: [holds-points] Cannot replace it.\n":   "holds-points",
		"error: has a problem: [invalid-input] Invalid bucket.": "invalid-input",
		"error: Cannot replace it.":                             review.PlanFailed,

		"error: resource \"raw\" cannot be deleted\nbecause it is protected. To unprotect": "protected",
	} {
		diagnostic := pulumiDiagnostic{Severity: "error", URN: bucketURN + "raw", Message: message}
		failures := pulumiPreview{Diagnostics: []pulumiDiagnostic{diagnostic}}.convert().failures
		require.Len(t, failures, 2)
		assert.Equal(t, code, failures[0].Code)
		assert.Regexp(t, `(?s)^(Cannot|Invalid|Pulumi will not) .*\.$`, failures[0].Message)
	}
}

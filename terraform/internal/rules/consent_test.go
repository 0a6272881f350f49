package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

func TestMayLose(t *testing.T) {
	for name, c := range map[string]struct {
		consent Consent
		store   string
		want    bool
	}{
		"nothing":                       {Consent{}, "store", false},
		"force_destroy":                 {Consent{Stored: true}, "store", true},
		"force_destroy, withdrawn":      {Consent{Stored: true, Withdrawn: true}, "store", false},
		"the step's own object":         {Consent{Named: "x, own"}, "store", true},
		"the store":                     {Consent{Named: "store"}, "store", true},
		"the store, whatever is hidden": {Consent{Named: "store", Unseen: true}, "store", true},
		"a longer name":                 {Consent{Named: "stores"}, "store", false},
		"an empty entry":                {Consent{Named: "x,"}, "", false},
		"the parts of a name":           {Consent{Named: "a,b"}, "a,b", false},
		"a name with a comma":           {Consent{Named: "a%2Cb"}, "a,b", true},
		"a name without its space":      {Consent{Named: " a"}, " a", false},
		"a name with a leading space":   {Consent{Named: "%20a"}, " a", true},
	} {
		step := deletes(database("own")).given(c.consent)
		may, err := step.MayLose(Object{ID: c.store})
		require.NoError(t, err, name)
		assert.Equal(t, c.want, may, name)
	}
}

func TestTheWaysToKeepComeBeforeThoseToDelete(t *testing.T) {
	const deleting = `To delete.*force_destroy.*in the next.*INFLUXDB_FORCE_DESTROY=1 `
	for want, step := range map[string]Step{
		`put it back.*aliases.*retainOnDelete`:       deletes(raw).underPulumi(),
		`put it back.*moved.*terraform state rm`:     deletes(raw),
		`undo the change that replaces the resource`: replaces(raw, raw),
		`undo the change that drops them`:            updates(raw, raw),
	} {
		if step.Engine == nil {
			step.Engine = dialect.Terraform{}
		}
		assert.Regexp(t, `(?s)^To keep the points, .*`+want+`.*`+deleting, step.howToKeepOrDelete("the points"))
	}
}

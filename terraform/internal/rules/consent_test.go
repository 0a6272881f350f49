package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

package dialect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// shouting respells every name, so that a test sees which ones were taken for the schema's.
type shouting struct{ Terraform }

func (shouting) Word(name string) string { return strings.ToUpper(name) }

func TestTranslateLeavesUsersNamesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		message, want string
		verbatim      []string
	}{
		"an attribute":           {message: "set `org_id`", want: "set `ORG_ID`"},
		"a name of one word":     {message: "set `name`", want: "set `name`"},
		"a name without quoting": {message: "raw_data has `org_id`", want: "raw_data has `ORG_ID`"},
		"a quoted name":          {message: "\"`raw_data`\" has `org_id`", want: "\"`raw_data`\" has `ORG_ID`"},
		"a quote within a quoted name": {
			message: "\"a\\\" `raw_data`\" has `org_id`",
			want:    "\"a\\\" `raw_data`\" has `ORG_ID`",
		},
		"a quote that its line does not close": {
			message: "a 5\" disk\n`org_id` \"x\"",
			want:    "a 5\" disk\n`ORG_ID` \"x\"",
		},
		"a given name outside quotes": {
			message:  "(ID my `raw_data`) has `org_id`",
			want:     "(ID my `raw_data`) has `ORG_ID`",
			verbatim: []string{"", "org_id", "my `raw_data`"},
		},
		"an attribute between a given name and another": {
			message:  "\"my `raw_data`\" has the `org_id` \"x\"",
			want:     "\"my `raw_data`\" has the `ORG_ID` \"x\"",
			verbatim: []string{"my `raw_data`"},
		},
		"a given name that holds another": {
			message:  "(ID `a_b` `c_d`) has `org_id`",
			want:     "(ID `a_b` `c_d`) has `ORG_ID`",
			verbatim: []string{"`a_b`", "`a_b` `c_d`"},
		},
	} {
		assert.Equal(t, c.want, Translate(shouting{}, c.message, c.verbatim...), name)
	}
}

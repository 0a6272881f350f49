package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const decomposed, composed = "cafe\u0301", "caf\u00e9"

// A misspelt name would leave a secret in clear, and nothing else would notice.
func TestDerivedNamesAttributes(t *testing.T) {
	t.Parallel()
	kinds := map[string]crud.Kind{}
	for _, kind := range provider.Catalog() {
		kinds[kind.Name()] = kind
	}
	for name, kind := range kinds {
		has := func(attribute string) bool {
			blocks := acctest.Schemas().ResourceSchemas[kind.TypeName()].Block.BlockTypes
			return kind.Has(attribute) || slices.ContainsFunc(blocks, func(b *tfprotov6.SchemaNestedBlock) bool { return b.TypeName == attribute })
		}
		for _, attr := range kind.Attrs() {
			for _, source := range attr.DerivedFrom {
				input, attribute, ofObjects := strings.Cut(source, ".")
				assert.True(t, has(input), "%s has no %s", name, input)
				assert.True(t, !ofObjects || slices.ContainsFunc(kind.Refs(), func(ref rules.Ref) bool {
					return ref.Attribute == input && kinds[ref.Kind].Has(attribute)
				}), "%s refers to nothing that has %s", name, source)
			}
		}
	}
}

func TestTerraformKeepsWhatItCannotSay(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	bucket, label := s.CreateBucket(s.OrgID, decomposed), s.CreateLabel(s.OrgID, decomposed)
	config := func(description, retention, choices string) string {
		return fmt.Sprintf(`
			import {
			  to = influxdb_bucket.named
			  id = %q
			}
			import {
			  to = influxdb_label.named
			  id = %q
			}
			resource "influxdb_bucket" "named" {
			  org_id      = %q
			  name        = %q
			  description = %q
			}
			resource "influxdb_label" "named" {
			  org_id     = %[3]q
			  name       = %[4]q
			  properties = { description = %[5]q }
			}
			resource "influxdb_bucket" "ignoring" {
			  org_id      = %[3]q
			  name        = "ignoring"
			  description = %[5]q
			  retention   = %q
			  lifecycle { ignore_changes = [retention_period] }
			}
			resource "influxdb_variable" "ignoring" {
			  org_id = %[3]q
			  name   = "ignoring"
			  %[7]s
			  lifecycle { ignore_changes = [constants] }
			}`, bucket, label, s.OrgID, decomposed, description, retention, choices)
	}
	acctest.Run(t, s,
		resource.TestStep{Config: config("before", "7d", `constants = ["a"]`)},
		resource.TestStep{Config: config("after", "1d", `query = "buckets()"`), ExpectError: acctest.Fails("`query` would change `constants`", "list both")},
		resource.TestStep{Config: config("after", "1d", `constants = ["b"]`), Check: acctest.Then("influxdb_bucket.ignoring", func(state acctest.Attributes) {
			assert.JSONEq(t, `["after",604800]`, s.Get("/api/v2/buckets/"+state["id"]).Get("[description,retentionRules.0.everySeconds]").Raw)
			assert.Equal(t, decomposed, s.Get("/api/v2/buckets/"+bucket).Get("name").Str)
			held := s.Get("/api/v2/labels/" + label).Get("label")
			assert.Equal(t, []string{decomposed, "after"}, []string{held.Get("name").Str, held.Get("properties.description").Str})
		})},
	)
}

// Release 2.0 composed what a Pulumi program gave.
func TestASpellingAloneReplacesNothing(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	p := acctest.Connect(t, s)
	made := p.Create("v1_database", values{"name": composed, "force_destroy": true}).OK(t)
	again := p.Apply("v1_database", made.State, values{"name": decomposed, "force_destroy": true}).OK(t)
	assert.Contains(t, again.Warnings, "Spelled differently")
	assert.Contains(t, s.Rows("SHOW DATABASES", "name"), composed)
}
